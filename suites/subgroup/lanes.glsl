#version 460
#include "../_shared/stage.glsl"

#if SHADER_PROBED
#include "bits.glsl"

struct Errors { uint size; uint size_bits; uint lane_bit; uint lane_rank; uvec4 eq, ge, gt, le, lt; };
layout(binding = 0) buffer Records { Errors seen[]; };
layout(push_constant) uniform Sizes { uint least; uint most; };

void probe(uint slot) {
  uint size = gl_SubgroupSize, lane = gl_SubgroupInvocationID;
  uvec4 whole = lowBits(size), below = lowBits(lane), through = lowBits(lane + 1);
  uvec4 running = subgroupBallot(true);
  seen[slot] = Errors(
      size - clamp(size, least, most), bitCount(size) - 1, countBits(running & whole & (through ^ below)) - 1,
      countBits(running & below) - subgroupBallotExclusiveBitCount(running),
      gl_SubgroupEqMask ^ (through & ~below), gl_SubgroupGeMask ^ (whole & ~below),
      gl_SubgroupGtMask ^ (whole & ~through), gl_SubgroupLeMask ^ through, gl_SubgroupLtMask ^ below);
}
#endif

#include "../_shared/probe.glsl"
