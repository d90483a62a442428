#define PLACE(primitive, corner) AtPixel(Band(2.0 * primitive, 2.0, corner))
#include "../_shared/labelled.hlsli"

// 2x2, 2x1, 1x1 and 2x2: the sizes that every device with shading rates supports.
uint RateOf(uint primitive) { return primitive == 1 ? 4 : (primitive == 2 ? 0 : 5); }

#if FORM_SEMANTIC
#define FACET 1
struct Facet { uint rate : SV_ShadingRate; };

Facet MakeFacet(uint primitive) {
  Facet facet = { RateOf(primitive) };
  return facet;
}
#elif SHADER_LAST
[[vk::ext_builtin_output(/* PrimitiveShadingRateKHR */ 4432)]] static uint PrimitiveShadingRate PER_PRIMITIVE;
#define WRITE_FACET(primitive) PrimitiveShadingRate AT(primitive) = RateOf(primitive)
#endif

#if SHADER_PIXEL && FORM_SEMANTIC
uint2 main(Vertex vertex, Facet facet) : SV_Target { return uint2(vertex.label, facet.rate); }
#elif SHADER_PIXEL
[[vk::ext_builtin_input(/* ShadingRateKHR */ 4444)]] static const uint ShadingRate;
uint2 main(Vertex vertex) : SV_Target { return uint2(vertex.label, ShadingRate); }
#endif

#include "../_shared/raster.hlsli"
