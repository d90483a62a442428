#include "../_operands.hlsli"

RWStructuredBuffer<float4> seen;

[numthreads(1, 1, 1)]
void main() {
  seen[0] = dst(float4(9, N(2), 3, 9), float4(9, 4, 9, 5));
}
