#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

struct Wrapped { int value; operator int() { return value + 10; } };

[numthreads(1, 1, 1)]
void main() {
  Wrapped wrapped = {N(1)};
  seen[0] = (int)wrapped;
  seen[1] = wrapped.operator int();
}
