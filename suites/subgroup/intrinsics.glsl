#version 460
#include "../_shared/stage.glsl"

#if SHADER_PROBED
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_vote : require
#include "bits.glsl"

struct Errors { uint count, sum, prefix_sum, lowest, highest, first, elected, read, parity, votes; };
layout(binding = 0) buffer Records { Errors seen[]; };

void probe(uint slot) {
  uint lane = gl_SubgroupInvocationID;
  uvec4 running = subgroupBallot(true);
  uint count = countBits(running), rank = countBits(running & lowBits(lane)), lowest = subgroupMin(lane);
  Errors errors;
  errors.count = subgroupBallotBitCount(subgroupBallot(rank % 2 == 0)) - (count + 1) / 2;
  errors.sum = subgroupAdd(rank + 1) - count * (count + 1) / 2;
  errors.prefix_sum = subgroupExclusiveAdd(3u) - 3 * rank;
  errors.lowest = countBits(running & lowBits(lowest + 1)) - 1;
  errors.highest = subgroupMax(rank) - (count - 1);
  errors.first = subgroupBroadcastFirst(lane) - lowest;
  errors.elected = uint(subgroupElect() != (rank == 0));
  errors.read = subgroupBroadcast(rank + 7, lowest) - 7;
  errors.parity = subgroupXor(1u) - count % 2;
  errors.votes = uint(!subgroupAny(rank == 0)) + uint(subgroupAll(rank == 0) != (count == 1)) +
                 uint(subgroupAllEqual(rank) != (count == 1));
  seen[slot] = errors;
}
#endif

#include "../_shared/probe.glsl"
