#version 460
#include "../_shared/shapes.glsl"

#if SHADER_VERTEX
void main() { gl_Position = spike(gl_InstanceIndex, 0.0, gl_InstanceIndex == 0 ? gl_VertexIndex : 2 - gl_VertexIndex); }
#else
layout(location = 0) out uint color;
void main() { color = gl_FrontFacing ? 1 : 0; }
#endif
