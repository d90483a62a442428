#version 460
#include "../_shared/stage.glsl"

#if SHADER_PROBED
layout(binding = 0) buffer Records { uvec3 seen[]; };
layout(binding = 1) readonly buffer Watched { uvec3 watched[]; };

void probe(uint index) {
  for (uint slot = 0; slot < 4; ++slot)
    if (gl_GlobalInvocationID == watched[slot])
#if WORKGROUP_SIZE
      seen[slot] = gl_WorkGroupSize;
#else
      seen[slot] = gl_NumWorkGroups;
#endif
}
#endif

#include "../_shared/probe.glsl"
