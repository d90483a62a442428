#version 460
#extension GL_EXT_fragment_shading_rate : require
#define FACET_MEMBER int gl_PrimitiveShadingRateEXT
#include "../_shared/outputs.glsl"

#if SHADER_LAST
void makeVertex(uint primitive, uint corner) {
  VERTEX(gl_Position) = atPixel(band(2.0 * primitive, 2.0, corner));
  FACET(gl_PrimitiveShadingRateEXT) = primitive == 1 ? 4 : (primitive == 2 ? 0 : 5);
  LABEL = 10 + primitive;
}

#elif SHADER_PIXEL
layout(location = 0) out uvec2 color;
void main() { color = uvec2(label, gl_ShadingRateEXT); }
#endif

#include "../_shared/raster.glsl"
