#version 460
#include "../_shared/stage.glsl"

#if SHADER_PROBED
#extension GL_KHR_shader_subgroup_quad : require
layout(binding = 0) buffer Records { uvec4 seen[]; };

void probe(uint slot) {
  uint lane = gl_SubgroupInvocationID;
  uvec4 others = uvec4(subgroupQuadSwapHorizontal(lane), subgroupQuadSwapVertical(lane), subgroupQuadSwapDiagonal(lane),
                       subgroupQuadBroadcast(lane, 2));
  if (slot < 48)
    seen[slot] = others ^ uvec4(lane, lane, lane, lane & ~3u);
}
#endif

#include "../_shared/probe.glsl"
