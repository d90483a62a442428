#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

[numthreads(1, 1, 1)]
void main() {
  seen[0] = firstbithigh(0x80000000);
  seen[1] = (N(1) ? 0xffffffff : 0) > 0;
  seen[2] = (N(1) ? 0xffffffff : 0) / 2;
  seen[3] = float((N(1) ? 0x80000000 : 1) + 1) > 0;
  seen[4] = ((N(0) ? 1 : -8) + (N(1) ? 2 : 4)) >> 1;
  seen[5] = max(0x80000000, 1) > 1;
  seen[6] = 0xffffffff > N(0);
  seen[7] = 0xffffffffffffffff < 0;
}
