#version 460
#include "../_shared/shapes.glsl"

#if SHADER_VERTEX
layout(location = 0) out float x;
void main() {
  uint corner = gl_VertexIndex;
  x = corner == 0 ? -8.0 : 0.4375;
  gl_Position = atPixel(vec2(x, corner == 0 ? 0.5 : corner == 1 ? -8.0 : 9.0));
}

#elif AT_CENTROID
layout(location = 0) centroid in float x;
layout(location = 0) out float color;
void main() { color = x > -0.01 && x < 0.45 ? 1.0 : 0.0; }

#else
layout(location = 0) sample in float x;
layout(location = 0) out float color;
void main() { color = x; }
#endif
