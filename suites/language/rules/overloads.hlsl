#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

int Which(int x) { return 1; }
int Which(uint x) { return 2; }
int Which(float x) { return 3; }
int Which(float3 x) { return 4; }

[numthreads(1, 1, 1)]
void main() {
  seen[0] = Which(N(1));
  seen[1] = Which(1u + N(1));
  seen[2] = Which(1.0f);
  seen[3] = Which(int3(N(1), 2, 3));
}
