#version 460
#include "../_shared/stage.glsl"

#if SHADER_PROBED
layout(binding = 0) buffer Records { uint seen[]; };
void probe(uint index) { seen[(3 * gl_DrawID + gl_WorkGroupID.x) % 9] = 20 + gl_DrawID; }
#endif

#include "../_shared/probe.glsl"
