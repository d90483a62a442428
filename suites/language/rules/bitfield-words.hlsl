#include "../_operands.hlsli"

RWStructuredBuffer<int> seen;

struct Halves { uint low : 16; uint high : 16; };
struct Raw { uint word; };

[numthreads(1, 1, 1)]
void main() {
  Halves halves = {N(1), 3};
  Raw raw = (Raw)halves;
  uint words[1] = (uint[1])halves;
  seen[0] = raw.word;
  seen[1] = words[0];
}
