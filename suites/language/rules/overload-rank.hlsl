#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

int A(bool x) { return 1; }
int A(float x) { return 2; }
int B(uint x) { return 1; }
int B(uint64_t x) { return 2; }
int C(min16float x, min16float y) { return 1; }
int C(float x, float y) { return 2; }
int D(int2 x) { return 1; }
int D(uint x) { return 2; }
int E(bool x) { return 1; }
int E(int x) { return 2; }

[numthreads(1, 1, 1)]
void main() {
  bool yes = N(1);
  seen[0] = A(N(1));
  seen[1] = B(N(1));
  seen[2] = C(min16float(N(1)), 0.5);
  seen[3] = D(N(1));
  seen[4] = E(yes & yes);
  seen[5] = A(max(yes, yes));
}
