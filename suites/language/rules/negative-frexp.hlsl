#include "../_operands.hlsli"

RWStructuredBuffer<float> seen;

[numthreads(1, 1, 1)]
void main() {
  float exponent;
  seen[0] = frexp(-6.0 * N(2), exponent);
  seen[1] = exponent;
}
