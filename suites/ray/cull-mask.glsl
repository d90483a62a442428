#version 460
#include "../_shared/stage.glsl"

#if SHADER_PROBED
#extension GL_EXT_ray_cull_mask : require
layout(binding = 0) buffer Records { uint seen[]; };

void probe(uint slot) { seen[slot] = gl_CullMaskEXT; }
#endif

#include "../_shared/probe.glsl"
