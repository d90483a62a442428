#if SHADER_PROBED
RWStructuredBuffer<uint4> seen : register(u0);

void Probe(uint slot) {
  uint lane = WaveGetLaneIndex();
  uint4 others = uint4(QuadReadAcrossX(lane), QuadReadAcrossY(lane), QuadReadAcrossDiagonal(lane), QuadReadLaneAt(lane, 2));
  if (slot < 48)
    seen[slot] = others ^ uint4(lane, lane, lane, lane & ~3u);
}
#endif

#include "../_shared/probe.hlsli"
