#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

struct Pair { int a, b; };

[numthreads(1, 1, 1)]
void main() {
  Pair left = {1, 2}, right = {3, 4};
  Pair chosen = N(0) != 0 ? left : right;
  seen[0] = chosen.a;
  seen[1] = chosen.b;
}
