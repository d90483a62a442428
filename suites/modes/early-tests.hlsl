RWStructuredBuffer<uint> seen : register(u0);

#if TESTS_EARLY
[earlydepthstencil]
#endif
void main(float4 window : SV_Position) {
  seen[uint(window.x)] = 1;
  discard;
}
