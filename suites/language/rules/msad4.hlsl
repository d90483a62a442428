#include "../_operands.hlsli"

RWStructuredBuffer<uint4> seen;

[numthreads(1, 1, 1)]
void main() {
  seen[0] = msad4(0x04000201 * N(1), uint2(0x04030201, 0x08070605), uint4(100, 0, 0, 0));
}
