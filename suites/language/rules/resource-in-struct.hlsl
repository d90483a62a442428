#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;
StructuredBuffer<int> source;

struct Cursor {
  StructuredBuffer<int> from;
  int at;
};

int Next(inout Cursor cursor) { return cursor.from[cursor.at++]; }

Cursor Open(StructuredBuffer<int> from) {
  Cursor cursor = {from, 0};
  if (N(1) == 0)
    return cursor;
  cursor.at = N(0);
  return cursor;
}

[numthreads(1, 1, 1)]
void main() {
  Cursor cursor = Open(source);
  int sum = 0;
  while (cursor.at < N(2))
    sum += Next(cursor);
  seen[0] = sum;
}
