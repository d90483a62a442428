#version 460
#include "../_shared/shapes.glsl"

#if SHADER_VERTEX
layout(location = 0) out vec2 pixel;
void main() {
  gl_Position = cover(gl_VertexIndex);
  pixel = 32.0 * gl_Position.xy;
}

#else
layout(location = 0) in vec2 pixel;
layout(location = 0) out vec2 color;
void main() { color = interpolateAtOffset(pixel, vec2(0.25, -0.125)); }
#endif
