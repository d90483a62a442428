#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

[numthreads(1, 1, 1)]
void main() {
  uint64_t wide = uint64_t(N(5)) << 36;
  seen[0] = countbits(wide);
  seen[1] = firstbitlow(wide);
  seen[2] = firstbithigh(wide);
  seen[3] = uint(reversebits(wide));
}
