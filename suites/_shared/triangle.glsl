#version 460
#include "shapes.glsl"

void main() {
  uint corner = gl_VertexIndex;
#if ONE_PIXEL
  gl_Position = spike(0.0, 0.0, corner);
#elif PARTIAL
  gl_Position = atPixel(corner == 0 ? vec2(-8.0, 0.5) : vec2(1.5625, corner == 1 ? -8.0 : 9.0));
#elif PERSPECTIVE
  vec3 z = vec3(0.25, 0.75, 0.5), w = vec3(2.0, 4.0, 1.0);
  vec4 level = atPixel(vec2(corner == 1 ? 8.0 : 0.0, corner == 2 ? 8.0 : 0.0));
  gl_Position = vec4(level.xy, z[corner], 1.0) * w[corner];
#else
  gl_Position = vec4(cover(corner).xy, DEPTH, 1.0);
#endif
}
