#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

float sign(float x) { return 7; }
int max(int a, int b, int c) { return 8; }
namespace own { float abs(float x) { return 9; } }
struct Shape {
  float abs(float x) { return 10; }
  float Own(float x) { return abs(x); }
};

[numthreads(1, 1, 1)]
void main() {
  Shape shape;
  seen[0] = sign((float)N(2));
  seen[1] = max(N(1), 2, 3);
  seen[2] = own::abs((float)N(1));
  seen[3] = shape.Own(N(1));
}
