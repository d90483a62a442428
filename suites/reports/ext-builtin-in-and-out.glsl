#version 460
#include "shapes.glsl"

#if SHADER_VERTEX
void main() { gl_Position = wedge(gl_VertexIndex); }

#else
layout(location = 0) out vec4 color;
void main() {
  gl_SampleMask[0] = gl_SampleMaskIn[0] & ~1;
  color = vec4(gl_SampleMaskIn[0] == 0xF ? 1.0 : 0.0, 1.0, 0.0, 1.0);
}
#endif
