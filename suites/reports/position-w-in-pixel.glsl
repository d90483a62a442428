#version 460
#include "shapes.glsl"

#if SHADER_VERTEX
void main() { gl_Position = vec4(cover(gl_VertexIndex).xy * 4.0, 2.0, 4.0); }

#else
layout(location = 0) out vec4 color;
void main() {
  color = gl_FragCoord;
#if FLAG_ON
  color.w = 1.0 / color.w;
#endif
}
#endif
