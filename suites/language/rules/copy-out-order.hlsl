#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

void Both(inout int first, inout int second) { first += 1; second += 10; }

[numthreads(1, 1, 1)]
void main() {
  int shared_by_both = N(0);
  Both(shared_by_both, shared_by_both);
  seen[0] = shared_by_both;
}
