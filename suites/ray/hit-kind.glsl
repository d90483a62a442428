#version 460
#include "../_shared/stage.glsl"

#if SHADER_PROBED
layout(binding = 0) buffer Records { uint seen[]; };
void probe(uint slot) { seen[slot] = gl_HitKindEXT; }
#endif

#include "../_shared/probe.glsl"
