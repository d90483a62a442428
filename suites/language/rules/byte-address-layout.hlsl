#include "../_operands.hlsli"

RWStructuredBuffer<uint4> seen;
RWByteAddressBuffer bytes;

struct Record { uint tag; uint64_t wide; };

[numthreads(1, 1, 1)]
void main() {
  seen[0] = bytes.Load<uint2x4>(N(0))[1];
  Record record = {9, uint64_t(N(7)) << 32 | 6};
  bytes.Store(8 * N(1), record);
  seen[1] = bytes.Load4(8);
}
