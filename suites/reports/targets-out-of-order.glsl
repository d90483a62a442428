#version 460
#include "shapes.glsl"

#if SHADER_VERTEX
void main() { gl_Position = cover(gl_VertexIndex); }

#else
layout(location = 0) out uint target0;
layout(location = 2) out uint target2;
layout(location = 3) out uint target3;
void main() {
  target0 = 100;
  target2 = 102;
  target3 = 103;
}
#endif
