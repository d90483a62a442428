#version 460
#include "../_shared/shapes.glsl"

#if BY_LOCATION
#define FIRST layout(location = 2) flat
#define SECOND layout(location = 1) flat
#else
#define FIRST layout(location = 1, component = 3) flat
#define SECOND layout(location = 1, component = 1) flat
#endif

#if SHADER_VERTEX
layout(location = 1) in uint b;
layout(location = 0) in uint a;
FIRST out uint first;
SECOND out uint second;
void main() {
  first = 10 + a;
  second = 20 + b;
  gl_Position = cover(gl_VertexIndex);
}

#else
SECOND in uint second;
FIRST in uint first;
layout(location = 0) out uvec2 color;
void main() { color = uvec2(first, second); }
#endif
