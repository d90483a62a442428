#version 460
#include "shapes.glsl"

#if SHADER_VERTEX
layout(location = 0) flat out uint label;
void main() {
  gl_Position = spike(gl_VertexIndex / 3, 3, gl_VertexIndex % 3);
  label = 20 + gl_DrawID;
}

#else
layout(location = 0) flat in uint label;
layout(location = 0) out uint color;
void main() { color = label; }
#endif
