#version 460
#include "../_shared/stage.glsl"

#if SHADER_PROBED
#include "bits.glsl"

struct Errors { uint count; uint id_spread; uvec4 ids; };
layout(binding = 0) buffer Records { Errors seen[]; };

shared uint counted;
shared uint pooled[4];

void probe(uint slot) {
  uint spread = gl_SubgroupID - subgroupBroadcastFirst(gl_SubgroupID);
  uint leader = subgroupElect() ? 1 : 0;
  if (slot < 4)
    pooled[slot] = 0;
  if (slot == 0)
    counted = 0;
  barrier();
  atomicAdd(counted, leader);
  uvec4 own = lowBits(gl_SubgroupID + 1) ^ lowBits(gl_SubgroupID);
  for (uint word = 0; word < 4; ++word)
    atomicOr(pooled[word], own[word]);
  barrier();
  uvec4 ids = uvec4(pooled[0], pooled[1], pooled[2], pooled[3]);
  seen[slot] = Errors(gl_NumSubgroups - counted, spread, ids ^ lowBits(counted));
}
#endif

#include "../_shared/probe.glsl"
