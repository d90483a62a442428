StructuredBuffer<uint> turns;
RWStructuredBuffer<uint> seen;

[numthreads(1, 1, 1)]
void main() {
  // No compiler can sum this up without running it.
  uint hash = 1, turn = 0;
  for (; turn < turns[0]; turn++) hash = hash * 33 ^ turn;
  seen[0] = turn;
  seen[1] = hash;
}
