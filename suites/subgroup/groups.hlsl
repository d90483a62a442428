// The subgroups count themselves and pool their ids. Each field is a value's difference from what it must be.
#if SHADER_PROBED
#include "bits.hlsli"

struct Errors { uint count; uint id_spread; uint4 ids; };
RWStructuredBuffer<Errors> seen : register(u0);

#if FORM_EXT
[[vk::ext_builtin_input(/* NumSubgroups */ 38)]] static const uint NumSubgroups;
[[vk::ext_builtin_input(/* SubgroupId */ 40)]] static const uint SubgroupId;
#endif

groupshared uint counted;
groupshared uint pooled[4];

void Probe(uint slot) {
#if FORM_EXT
  uint count = NumSubgroups, id = SubgroupId;
#else
  uint count = GetGroupWaveCount(), id = GetGroupWaveIndex();
#endif
  uint spread = id - WaveReadLaneFirst(id);
  uint leader = WaveIsFirstLane() ? 1 : 0;
  if (slot < 4)
    pooled[slot] = 0;
  if (slot == 0)
    counted = 0;
  GroupMemoryBarrierWithGroupSync();
  InterlockedAdd(counted, leader);
  uint4 own = LowBits(id + 1) ^ LowBits(id);
  for (uint word = 0; word < 4; ++word)
    InterlockedOr(pooled[word], own[word]);
  GroupMemoryBarrierWithGroupSync();
  Errors errors = { count - counted, spread, uint4(pooled[0], pooled[1], pooled[2], pooled[3]) ^ LowBits(counted) };
  seen[slot] = errors;
}
#endif

#include "../_shared/probe.hlsli"
