RWStructuredBuffer<uint> seen;

[numthreads(1, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID) {
  for (uint turn = 0; turn < 3; turn++) {
    if (thread.y <= turn) {
      for (uint inner = 0; inner < 4; inner++) seen[0] = inner;
    } else {
      seen[1] = 1;
      break;
    }
  }
}
