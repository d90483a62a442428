#version 460
#include "../_shared/shapes.glsl"

#if SHADER_VERTEX
void main() {
  gl_PointSize = SIZE;
  gl_Position = atPixel(vec2(2.0, 1.0));
}
#else
layout(location = 0) out vec2 color;
void main() { color = gl_PointCoord; }
#endif
