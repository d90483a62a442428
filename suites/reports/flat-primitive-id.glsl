#version 460
#include "shapes.glsl"

#if SHADER_VERTEX
void main() { gl_Position = spike(2 * gl_InstanceIndex + gl_VertexIndex / 3, 4, gl_VertexIndex % 3); }

#else
layout(location = 0) out uint color;
void main() { color = 50 + gl_PrimitiveID; }
#endif
