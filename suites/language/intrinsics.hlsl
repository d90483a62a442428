#include "_operands.hlsli"

struct Seen {
  float4 split, lighting, distance_vector;
  int3 signs;
  uint4 differences;
  uint2 finite, halves;
  float2 smooth;
};
RWStructuredBuffer<Seen> seen;

[numthreads(1, 1, 1)]
void main() {
  Seen s;
  s.split.x = frexp(6.0 * N(2), s.split.y);
  s.split.z = modf(N(1) * -2.75, s.split.w);
  s.lighting = lit(0.5 * N(1), 1, 3);
  s.distance_vector = dst(float4(9, N(2), 3, 9), float4(9, 4, 9, 5));
  s.signs = sign(float3(-2, N(0), 0.5));
  s.finite = isfinite(float2(N(0), 1e30));
  s.differences = msad4(0x04000201 * N(1), uint2(0x04030201, 0x08070605), uint4(100, 0, 0, 0));
  s.halves = f32tof16(f16tof32(uint2(0x3c00, 0xc000) * N(1)) * 2);
  s.smooth = smoothstep(0, 4, float2(N(2), 9));
  seen[0] = s;
}
