#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

[numthreads(1, 1, 1)]
void main() {
  seen[0] = isnormal(float(N(0)));
  seen[1] = isnormal(float(N(1)));
}
