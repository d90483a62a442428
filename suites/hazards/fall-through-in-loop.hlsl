RWStructuredBuffer<uint> seen;

[numthreads(4, 1, 1)]
void main(uint index : SV_GroupIndex) {
  uint turn = 0, sum = 0;
  do {
    switch (turn) {
      case 0:
        sum += 100;
      default:
        sum += index;
        continue;
    }
  } while (++turn < 2);
  seen[index] = sum;
}
