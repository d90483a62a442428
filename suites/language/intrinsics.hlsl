#include "_operands.hlsli"

struct Seen {
  float4 split, lighting, distance_vector;
  int3 signs;
  uint4 classes, wide_bits, differences, packs;
  int4 unpacked;
  int2 dots;
  uint2 wide_sum, halves;
  float2 smooth;
};
RWStructuredBuffer<Seen> seen;

[numthreads(1, 1, 1)]
void main() {
  Seen s;
  s.split.x = frexp(-6.0 * N(2), s.split.y);
  s.split.z = modf(N(1) * -2.75, s.split.w);
  s.lighting = lit(0.5 * N(1), 1, 3);
  s.distance_vector = dst(float4(9, N(2), 3, 9), float4(9, 4, 9, 5));
  s.signs = sign(float3(-2, N(0), 0.5));
  s.classes = uint4(isnormal(float2(N(0), 1)), isfinite(asfloat(uint2(0x7f800000, N(0)))));
  uint64_t wide = uint64_t(N(5)) << 36;
  s.wide_bits = uint4(countbits(wide), firstbitlow(wide), firstbithigh(wide), uint(reversebits(wide)));
  s.differences = msad4(0x04000201 * N(1), uint2(0x04030201, 0x08070605), uint4(100, 0, 0, 0));
  int4 lanes = int4(-200, -1, N(5), 300);
  s.packs = uint4(pack_u8(lanes), pack_s8(lanes), pack_clamp_u8(lanes), pack_clamp_s8(lanes));
  s.unpacked = unpack_s8s32(0x7f05ff80 * N(1));
  s.dots = int2(dot4add_i8packed(0xff02 * N(1), 0x0304, 10), dot4add_u8packed(0xff02 * N(1), 0x0304, 10));
  s.wide_sum = AddUint64(uint2(0xffffffff, 1), uint2(N(2), 1));
  s.halves = f32tof16(f16tof32(uint2(0x3c00, 0xc000) * N(1)) * 2);
  s.smooth = smoothstep(0, 4, float2(N(2), 9));
  seen[0] = s;
}
