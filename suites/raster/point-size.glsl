#version 460
#include "../_shared/outputs.glsl"

#if SHADER_LAST
void makeVertex(uint primitive, uint corner) {
  float size = 1.0 + corner;
  VERTEX(gl_Position) = atPixel(vec2(3.0 * corner, 8.0 * primitive) + 0.5 * size);
  VERTEX(gl_PointSize) = size;
  LABEL = 1 + corner;
}

#elif SHADER_PIXEL
layout(location = 0) out uint color;
void main() { color = label; }
#endif

#include "../_shared/raster.glsl"
