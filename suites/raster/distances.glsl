#version 460
#include "../_shared/outputs.glsl"

#if SHADER_LAST
void makeVertex(uint primitive, uint corner) {
  vec2 pixel = band(primitive, 1.0, corner);
  VERTEX(gl_Position) = atPixel(pixel);
  VERTEX(gl_ClipDistance)[0] = pixel.x - 2.0;
  VERTEX(gl_ClipDistance)[1] = primitive == 1 ? -3.0 : 3.0;
  VERTEX(gl_CullDistance)[0] = primitive == 2 ? -5.0 : 5.0;
  VERTEX(gl_CullDistance)[1] = primitive == 3 ? -1.0 : 2.0 - pixel.x;
  LABEL = primitive;
}

#elif SHADER_PIXEL
layout(location = 0) out vec4 color;
void main() { color = vec4(gl_ClipDistance[0], gl_ClipDistance[1], gl_CullDistance[0], gl_CullDistance[1]); }
#endif

#include "../_shared/raster.glsl"
