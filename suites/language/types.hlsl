#include "_operands.hlsli"

struct Seen {
  int3 arithmetic;
  float4 corner;
  int4 swizzled;
  int2 product;
};
RWStructuredBuffer<Seen> seen;

[numthreads(1, 1, 1)]
void main() {
  Seen s;
  s.arithmetic = int3(-N(7) / N(2), -N(7) % N(3), -N(1) < uint(N(1)));

  float3x3 m = {N(1), 2, 3, 4, 5, 6, 7, 8, 9};
  s.corner = (float4)(float2x2)m;
  int2x3 n = int2x3(1, 2, 3, 4, 5, N(6));
  n._m00_m12 = n._23_11;
  int4 v = 0;
  v.z = 9;
  v.xy = n[N(1)].zx;
  s.swizzled = v;
  s.product = mul(n, int3(1, 10, 100));
  seen[0] = s;
}
