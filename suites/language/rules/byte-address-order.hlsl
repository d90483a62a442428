#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

RWByteAddressBuffer raw;
typedef row_major int2x2 Rows;

[numthreads(1, 1, 1)]
void main() {
  seen[0] = raw.Load<row_major int2x2>(N(0))[0][1];
  seen[1] = raw.Load<Rows>(N(0))[0][1];
  seen[2] = raw.Load<int2x2>(N(0))[0][1];
  raw.Store<Rows>(N(0), int2x2(10, 11, 12, 13));
  seen[3] = raw.Load(4);
}
