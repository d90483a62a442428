#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

[numthreads(1, 1, 1)]
void main() {
  int64_t negative = -N(5);
  seen[0] = (N(1) ? negative : uint(N(1))) < 0;
  seen[1] = (N(1) ? negative.xx : uint2(1, 1)).x < 0;
  seen[2] = negative + uint(N(1)) < 0;
}
