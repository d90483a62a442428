#include "_operands.hlsli"

struct Seen {
  int4 arithmetic;
  uint2 shifts;
  float4 corner;
  int4 swizzled;
  int2 product;
  int4 flattened;
};
RWStructuredBuffer<Seen> seen;

[numthreads(1, 1, 1)]
void main() {
  Seen s;
  int truncated = N(7);
  truncated *= 0.5;
  s.arithmetic = int4(-N(7) / N(2), -N(7) % N(3), truncated, -N(1) < uint(N(1)));
  s.shifts = uint2(N(1) << (N(1) + 32), 0x80000000u >> N(4));

  float3x3 m = {N(1), 2, 3, 4, 5, 6, 7, 8, 9};
  s.corner = (float4)(float2x2)m;
  int2x3 n = int2x3(1, 2, 3, 4, 5, N(6));
  n._m00_m12 = n._23_11;
  int4 v = 0;
  v.wzx[N(1)] = 9;
  v.xy = n[N(1)].zx;
  s.swizzled = v;
  s.product = mul(n, int3(1, 10, 100));

  int nested[2][2] = {v.xyz, N(7)};
  s.flattened = (int4)nested;
  seen[0] = s;
}
