#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

int First(StructuredBuffer<int> from) { return from[0]; }

[numthreads(1, 1, 1)]
void main() {
  StructuredBuffer<int> second = ResourceDescriptorHeap[N(1)];
  seen[0] = second[0];
  seen[1] = First(ResourceDescriptorHeap[N(0)]);
}
