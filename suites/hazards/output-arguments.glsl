#version 460
#include "../_shared/shapes.glsl"

#if SHADER_VERTEX
void main() {
  gl_Position = vec4(2.0 * spike(1.0, 0.0, gl_VertexIndex).xy, 1.0, 2.0);
  gl_ClipDistance[0] = 14.0;
  gl_ClipDistance[1] = 6.0;
}

#else
layout(location = 0) out vec4 color;
void main() { color = vec4(gl_FragCoord.zw, gl_ClipDistance[0], gl_ClipDistance[1]); }
#endif
