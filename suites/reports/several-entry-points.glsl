#version 460
#include "shapes.glsl"

#if SHADER_VERTEX
layout(location = 0) flat out uint seed;
void main() {
  gl_Position = cover(gl_VertexIndex);
  seed = 40;
}

#else
layout(location = 0) flat in uint seed;
layout(location = 0) out uint color;
#if SHADER_LEFT
void main() { color = seed + uint(gl_FragCoord.x); }
#else
void main() { color = 2 * (seed + uint(gl_FragCoord.x)); }
#endif
#endif
