#version 460
#include "shapes.glsl"

#if SHADER_VERTEX
void main() {
  gl_Position = cover(gl_VertexIndex);
  gl_ClipDistance[0] = gl_InstanceIndex == 0 ? 2.0 : 9.0;
  gl_ClipDistance[1] = 3.0;
  gl_ClipDistance[2] = 5.0;
  gl_ClipDistance[3] = gl_Position.x;
  gl_CullDistance[0] = gl_InstanceIndex == 0 ? 1.0 : -1.0;
}

#else
layout(location = 0) out vec4 color;
void main() { color = vec4(gl_ClipDistance[0], gl_ClipDistance[1], gl_ClipDistance[2], gl_ClipDistance[3]); }
#endif
