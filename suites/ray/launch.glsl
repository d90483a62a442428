#version 460
#include "../_shared/stage.glsl"

#if SHADER_PROBED
layout(binding = 0) buffer Ids { uvec3 ids[]; };
layout(binding = 1) buffer Sizes { uvec3 sizes[]; };

void probe(uint slot) {
  ids[slot] = gl_LaunchIDEXT;
  sizes[slot] = gl_LaunchSizeEXT;
}
#endif

#include "../_shared/probe.glsl"
