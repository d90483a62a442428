StructuredBuffer<uint> given;
RWStructuredBuffer<uint> seen;

[numthreads(4, 1, 1)]
void main(uint index : SV_GroupIndex) {
  uint turn = 0, last;
  do {
    last = given[turn];
  } while (turn++ < index);
  seen[index] = last;
}
