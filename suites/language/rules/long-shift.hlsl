#include "../_operands.hlsli"

RWStructuredBuffer<uint> seen;

[numthreads(1, 1, 1)]
void main() {
  seen[0] = N(1) << (N(1) + 32);
  seen[1] = 0x80000000u >> N(4);
}
