#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

RWByteAddressBuffer raw;

[numthreads(1, 1, 1)]
void main() {
  uint before;
  raw.InterlockedMin(0, -N(3), before);
  seen[0] = raw.Load(0);
  seen[1] = before;
  raw.InterlockedMax(4, -N(3));
  seen[2] = raw.Load(4);
  raw.InterlockedMax(8, uint(-N(3)));
  seen[3] = raw.Load(8);
  raw.InterlockedMin(8, 2);
  seen[4] = raw.Load(8);
  raw.InterlockedMin(8, -2);
  seen[5] = raw.Load(8);
}
