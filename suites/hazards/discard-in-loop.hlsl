RWStructuredBuffer<uint> seen;

uint main(float4 window : SV_Position) : SV_Target {
  uint x = uint(window.x);
  for (uint turn = 0; turn < x; turn++) discard;
  seen[x] = 1;
  return 1;
}
