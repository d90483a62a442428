#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

enum Kind { Plain, Round, Sharp };
enum Flags { First = 1, Last = 0x80000000 };
struct Packed { Kind kind : 2; uint rest : 30; };

[numthreads(1, 1, 1)]
void main() {
  Packed packed;
  packed.rest = 0;
  packed.kind = (Kind)N(2);
  seen[0] = packed.kind == Sharp;
  seen[1] = (uint)packed.kind;
  seen[2] = Last > First;
  seen[3] = -N(3) < Sharp;
}
