#version 460
#include "../_shared/shapes.glsl"

#if SHADER_VERTEX
void main() {
  gl_Position = cover(gl_VertexIndex);
  gl_ClipDistance[0] = gl_Position.x + 2.0;
  gl_ClipDistance[1] = gl_Position.y + 2.0;
}

#else
layout(location = 0) out uint drawn;
layout(location = 1) out float unchecked;
void main() {
  drawn = 1;
  unchecked = interpolateAtOffset(gl_ClipDistance[1], vec2(0.25, -0.125));
}
#endif
