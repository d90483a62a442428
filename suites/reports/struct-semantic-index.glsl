#version 460
#include "shapes.glsl"

#if SHADER_VERTEX
void main() { gl_Position = cover(gl_VertexIndex); }

#else
layout(location = 1) out uint target1;
layout(location = 2) out uint target2;
layout(location = 3) out uint target3;
void main() {
  target1 = 11;
  target2 = 22;
  target3 = 33;
}
#endif
