#version 460
#include "shapes.glsl"

#if SHADER_VERTEX
layout(location = 0) flat out uvec2 seen;
void main() {
  uint vertex = gl_VertexIndex;
#if FLAG_ON
  vertex -= gl_BaseVertex;
#endif
  gl_Position = cover(vertex % 3);
  seen = uvec2(vertex, gl_BaseVertex);
}

#else
layout(location = 0) flat in uvec2 seen;
layout(location = 0) out uvec2 color;
void main() { color = seen; }
#endif
