#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

[numthreads(1, 1, 1)]
void main() {
  uint2 sum = AddUint64(uint2(0xffffffff, 1), uint2(N(2), 1));
  seen[0] = sum.x;
  seen[1] = sum.y;
}
