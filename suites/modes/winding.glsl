#version 460
#include "../_shared/shapes.glsl"

#if SHADER_VERTEX
void main() {}

#elif SHADER_HULL
layout(vertices = 1) out;
void main() {
  gl_TessLevelOuter = float[](1.0, 1.0, 1.0, 1.0);
  gl_TessLevelInner = float[](1.0, 1.0);
}

#elif SHADER_DOMAIN
#if DOMAIN_TRIANGLES
layout(triangles) in;
#else
layout(quads) in;
#endif
#if ORDER_CW
layout(cw) in;
#else
layout(ccw) in;
#endif
void main() { gl_Position = atPixel(16.0 * gl_TessCoord.xy - vec2(2.0, 5.0)); }

#else
layout(location = 0) out uint color;
void main() { color = gl_FrontFacing ? 1 : 2; }
#endif
