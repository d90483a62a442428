#version 460
#include "shapes.glsl"

#if SHADER_VERTEX
void main() { gl_Position = vec4(cover(gl_VertexIndex).xy, 0.25, 1.0); }

#else
layout(depth_greater) out float gl_FragDepth;
layout(location = 0) out uint color;
void main() {
  gl_FragDepth = 0.375 + 0.125 * floor(gl_FragCoord.x);
  color = 1;
}
#endif
