#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

[numthreads(1, 1, 1)]
void main() {
  uint n = 30 + N(1);
  seen[0] = (1 << n) >> 31;
  seen[1] = (1 << n) / 2;
  seen[2] = (1 << int(n)) >> 31;
  seen[3] = 0x80000000 >> N(4);
  seen[4] = 0x80000000 >> uint(N(4));
  seen[5] = (1 << 40) >> 38;
}
