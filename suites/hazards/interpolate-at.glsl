#version 460
#include "../_shared/shapes.glsl"

#if SHADER_VERTEX
layout(location = 0) out vec2 pixel;
void main() {
  gl_Position = cover(gl_VertexIndex);
  pixel = 32.0 * gl_Position.xy;
#if BY_REFERENCE
  gl_ClipDistance[0] = pixel.x + 2.0;
  gl_ClipDistance[1] = pixel.y + 2.0;
#endif
}

#elif BY_REFERENCE
layout(location = 0) out vec2 color;
void main() {
  vec2 offset = vec2(0.25, -0.125);
  color = vec2(interpolateAtOffset(gl_ClipDistance[0], offset), interpolateAtOffset(gl_ClipDistance[1], offset));
}

#else
layout(location = 0) in vec2 pixel;
layout(location = 0) out vec2 color;
void main() { color = interpolateAtOffset(pixel, vec2(0.25, -0.125)); }
#endif
