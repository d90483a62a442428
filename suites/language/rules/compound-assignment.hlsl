#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

[numthreads(1, 1, 1)]
void main() {
  int truncated = N(7);
  truncated *= 0.5;
  seen[0] = truncated;
}
