#include "../_operands.hlsli"

RWStructuredBuffer<int4> seen;

[numthreads(1, 1, 1)]
void main() {
  int3 v = int3(N(1), 4, 9);
  int nested[2][2] = {v, N(7)};
  seen[0] = (int4)nested;
}
