#include "_operands.hlsli"

struct Seen {
  int reassigned, unrolled, through_a_struct;
  uint4 column_major_row, stored;
};
RWStructuredBuffer<Seen> seen;
StructuredBuffer<int> first, second;
RWByteAddressBuffer bytes;

struct Cursor {
  StructuredBuffer<int> from;
  int at;
};

int Next(inout Cursor cursor) { return cursor.from[cursor.at++]; }

Cursor Open(StructuredBuffer<int> source) {
  Cursor cursor = {source, 0};
  if (N(1) == 0)
    return cursor;
  cursor.at = N(0);
  return cursor;
}

struct Record { uint tag; uint64_t wide; };

[numthreads(1, 1, 1)]
void main() {
  Seen s;
  StructuredBuffer<int> current = first;
  s.reassigned = current[N(1)];
  current = second;
  s.reassigned += 100 * current[N(1)];

  StructuredBuffer<int> both[2];
  both[0] = first;
  both[1] = second;
  s.unrolled = 0;
  [unroll] for (int i = 0; i < 2; ++i)
    s.unrolled = 100 * s.unrolled + both[i][N(0)];

  Cursor cursor = Open(second);
  s.through_a_struct = 0;
  while (cursor.at < N(2))
    s.through_a_struct += Next(cursor);

  s.column_major_row = bytes.Load<uint2x4>(N(0))[1];
  Record record = {9, uint64_t(N(7)) << 32 | 6};
  bytes.Store(8 * N(1), record);
  s.stored = bytes.Load4(8);
  seen[0] = s;
}
