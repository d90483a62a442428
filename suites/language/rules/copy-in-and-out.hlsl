#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

groupshared int cells[2];
void Swap(inout int a, inout int b) { a ^= b; b ^= a; a ^= b; }
int AddAndPeek(inout int cell) { cell += 5; return cells[0]; }
int SetAndPeek(out int cell) { cell = 1; return cells[0]; }

[numthreads(1, 1, 1)]
void main() {
  cells[1] = 7;
  Swap(cells[N(1)], cells[N(1)]);
  seen[0] = cells[1];
  cells[0] = 7;
  seen[1] = AddAndPeek(cells[N(0)]);
  seen[2] = SetAndPeek(cells[N(0)]);
  seen[3] = cells[0];
}
