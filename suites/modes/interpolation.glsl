#version 460
#include "../_shared/shapes.glsl"

#if SHADER_VERTEX
layout(location = 0) out float constant;
layout(location = 1) out float onScreen;
layout(location = 2) out float corrected;
void main() {
  uint corner = gl_VertexIndex;
  constant = onScreen = corrected = 10 << corner;
  gl_Position = atPixel(vec2(corner == 1 ? 8.0 : 0.0, corner == 2 ? 8.0 : 0.0));
  gl_Position *= vec3(2.0, 4.0, 1.0)[corner];
}

#else
layout(location = 0) flat in float constant;
layout(location = 1) noperspective in float onScreen;
layout(location = 2) in float corrected;
layout(location = 0) out vec4 color;
void main() { color = vec4(constant, onScreen, corrected, 0.0); }
#endif
