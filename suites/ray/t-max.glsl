#version 460
#include "../_shared/stage.glsl"

#if SHADER_PROBED
layout(binding = 0) buffer Records { float seen[]; };
void probe(uint slot) { seen[slot] = gl_RayTmaxEXT; }
#endif

#include "../_shared/probe.glsl"
