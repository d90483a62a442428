#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

[numthreads(1, 1, 1)]
void main() {
  double odd = 16777216 + N(1);
  seen[0] = sizeof(floor(odd));
  seen[1] = sizeof(lerp(odd, odd, 0));
  seen[2] = abs(odd);
  seen[3] = max(odd, 0);
}
