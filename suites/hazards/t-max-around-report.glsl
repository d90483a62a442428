#version 460
#include "../_shared/stage.glsl"

#if SHADER_PROBED
layout(binding = 0) buffer Records { vec2 seen[]; };

void probe(uint slot) {
  float before = gl_RayTmaxEXT;
  reportIntersectionEXT(1.5, 0);
  if (before > 1.5)
    seen[slot] = vec2(before, gl_RayTmaxEXT);
}
#endif

#include "../_shared/probe.glsl"
