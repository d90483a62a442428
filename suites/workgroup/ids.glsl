#version 460
#include "../_shared/stage.glsl"

#if SHADER_PROBED
struct Seen { uvec3 global; uvec3 group; uvec3 local; uint index; };
layout(binding = 0) buffer Records { Seen seen[]; };
layout(binding = 1) readonly buffer Watched { uvec3 watched[]; };

void probe(uint index) {
  for (uint slot = 0; slot < 4; ++slot)
    if (gl_GlobalInvocationID == watched[slot])
      seen[slot] = Seen(gl_GlobalInvocationID, gl_WorkGroupID, gl_LocalInvocationID, gl_LocalInvocationIndex);
}
#endif

#include "../_shared/probe.glsl"
