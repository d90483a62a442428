#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;
StructuredBuffer<int> first, second;

[numthreads(1, 1, 1)]
void main() {
  StructuredBuffer<int> current = first;
  seen[0] = current[N(1)];
  current = second;
  seen[1] = current[N(1)];

  StructuredBuffer<int> both[2];
  both[0] = first;
  both[1] = second;
  [unroll] for (int i = 0; i < 2; ++i)
    seen[2 + i] = both[i][N(0)];
}
