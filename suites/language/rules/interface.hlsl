#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

interface Shape { int Sides(); };
class Polygon : Shape { int n; int Sides() { return n; } };

[numthreads(1, 1, 1)]
void main() {
  Polygon polygon;
  polygon.n = N(3);
  seen[0] = polygon.Sides();
}
