RWStructuredBuffer<uint> seen : register(u0);

[numthreads(8, 1, 1)]
void main(uint index : SV_GroupIndex) {
  for (uint round = 0;; ++round) {
    if (round == index % 2) {
      seen[index] = WaveActiveMax(round);
      break;
    }
  }
}
