#version 460
#extension GL_KHR_shader_subgroup_basic : require
#include "shapes.glsl"

#if SHADER_VERTEX
void main() { gl_Position = cover(gl_VertexIndex); }

#else
layout(location = 0) out uvec4 color;
void main() { color = uvec4(gl_SubgroupInvocationID < gl_SubgroupSize, 1, bitCount(gl_SubgroupSize) == 1, 0); }
#endif
