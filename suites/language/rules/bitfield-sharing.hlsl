#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

struct Cell { uint id : 16; int delta : 16; uint next; };
struct Flags { bool lit : 1; bool seen : 1; int rest : 30; };

[numthreads(1, 1, 1)]
void main() {
  Cell cell = {N(5), -N(2), 9};
  Flags flags = {N(2), false, -N(3)};
  seen[0] = sizeof(Cell);
  seen[1] = cell.id;
  seen[2] = cell.delta;
  seen[3] = sizeof(Flags);
  seen[4] = flags.lit;
  seen[5] = flags.seen;
  seen[6] = flags.rest;
}
