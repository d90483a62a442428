#include "_operands.hlsli"

struct Seen {
  float2 split;
  int3 signs;
  uint2 halves;
  float2 smooth;
};
RWStructuredBuffer<Seen> seen;

[numthreads(1, 1, 1)]
void main() {
  Seen s;
  s.split.x = modf(N(1) * -2.75, s.split.y);
  s.signs = sign(float3(-2, N(0), 0.5));
  s.halves = f32tof16(f16tof32(uint2(0x3c00, 0xc000) * N(1)) * 2);
  s.smooth = smoothstep(0, 4, float2(N(2), 9));
  seen[0] = s;
}
