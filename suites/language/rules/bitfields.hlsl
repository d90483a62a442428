#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

struct Packed { int low : 3; int high : 5; uint flag : 1; };

[numthreads(1, 1, 1)]
void main() {
  Packed p = (Packed)0;
  p.low = N(5);
  p.high = -N(3);
  p.high += 1;
  p.flag = N(3);
  seen[0] = p.low;
  seen[1] = p.high;
  seen[2] = p.flag;
}
