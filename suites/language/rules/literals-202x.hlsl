#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

[numthreads(1, 1, 1)]
void main() {
  seen[0] = (1 << uint(30 + N(1))) >> 31;
  seen[1] = 0x80000000 >> N(4);
  seen[2] = 0xffffffff > N(0);
  seen[3] = sizeof(1.0);
}
