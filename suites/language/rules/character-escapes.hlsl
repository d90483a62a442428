#include "../_operands.hlsli"

RWStructuredBuffer<int4> seen;

[numthreads(1, 1, 1)]
void main() {
  seen[0] = int4('\x41', '\101', '\a', '\v') + N(0);
  seen[1] = int4('\b', '\f', '\xff', '\\');
}
