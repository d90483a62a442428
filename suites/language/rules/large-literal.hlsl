#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

[numthreads(1, 1, 1)]
void main() {
  seen[0] = firstbithigh(0x80000000);
  seen[1] = ((N(0) ? 1 : -8) + (N(1) ? 2 : 4)) >> 1;
  seen[2] = max(0x80000000, 1) > 1;
  seen[3] = 0xffffffff > N(0);
  seen[4] = 0xffffffffffffffff < 0;
}
