#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

[numthreads(1, 1, 1)]
void main() {
  seen[0] = (N(1) ? 0xffffffff : 0) > 0;
  seen[1] = (N(1) ? 0xffffffff : 0) / 2;
  seen[2] = float((N(1) ? 0x80000000 : 1) + 1) > 0;
}
