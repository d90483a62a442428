#include "../_operands.hlsli"

RWStructuredBuffer<uint2> seen;

[numthreads(1, 1, 1)]
void main() {
  seen[0] = isfinite(float2(N(0), 1e30));
}
