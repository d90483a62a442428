#version 460
#include "../_shared/shapes.glsl"

#if SHADER_VERTEX
invariant gl_Position;
void main() { gl_Position = spike(1.0, 0.0, gl_VertexIndex); }

#else
layout(location = 0) out uint color;
void main() { color = 1; }
#endif
