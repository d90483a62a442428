#include "../_operands.hlsli"

RWStructuredBuffer<int4> seen;

[numthreads(1, 1, 1)]
void main() {
  int4 v = 0;
  v.wzx[N(1)] = 9;
  seen[0] = v;
}
