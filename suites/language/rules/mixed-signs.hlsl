#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

[numthreads(1, 1, 1)]
void main() {
  int negative = -N(5);
  seen[0] = int64_t(negative) < uint(N(1));
  seen[1] = uint16_t(N(1)) > negative;
  seen[2] = int16_t(negative) < N(1);
  seen[3] = max(uint16_t(N(1)), negative);
  seen[4] = (N(1) ? negative : uint16_t(1)) > 0;
}
