#version 460
#include "shapes.glsl"

#if SHADER_VERTEX
layout(location = 0) flat out uint label;
void main() {
  uint copy = gl_InstanceIndex;
#if FLAG_ON
  copy -= gl_BaseInstance;
#endif
  gl_Position = spike(copy, 8, gl_VertexIndex);
  label = 100 + copy;
}

#else
layout(location = 0) flat in uint label;
layout(location = 0) out uint color;
void main() { color = label; }
#endif
