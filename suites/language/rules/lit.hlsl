#include "../_operands.hlsli"

RWStructuredBuffer<float4> seen;

[numthreads(1, 1, 1)]
void main() {
  seen[0] = lit(0.5 * N(1), 0.5, 3);
}
