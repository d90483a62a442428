#version 460
#define FACET_MEMBER int gl_PrimitiveID
#include "../_shared/outputs.glsl"

#if SHADER_LAST
void makeVertex(uint primitive, uint corner) {
  VERTEX(gl_Position) = spike(primitive, 0.0, corner);
#if ID_WRITTEN
  FACET(gl_PrimitiveID) = int(70 - 3 * primitive);
#endif
  LABEL = 10 + primitive;
}

#elif SHADER_PIXEL
layout(location = 0) out uvec2 color;
void main() { color = uvec2(label, gl_PrimitiveID); }
#endif

#include "../_shared/raster.glsl"
