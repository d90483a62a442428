#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

struct Handle { uint index : 8; uint tag : 24; };
struct Pair { Handle handle; int count; };

[numthreads(1, 1, 1)]
void main() {
  Handle handle = {N(1), 2};
  Pair pair = (Pair)(0x500 + N(4));
  seen[0] = (uint)handle;
  seen[1] = pair.handle.index;
  seen[2] = pair.handle.tag;
  seen[3] = pair.count;
  seen[4] = (uint)pair;
}
