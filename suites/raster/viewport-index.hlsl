#include "../_shared/labelled.hlsli"

uint ViewportOf(uint primitive) { return 3 - primitive; }

#if FORM_SEMANTIC
#define FACET 1
struct Facet { uint viewport : SV_ViewportArrayIndex; };

Facet MakeFacet(uint primitive) {
  Facet facet = { ViewportOf(primitive) };
  return facet;
}
#elif SHADER_LAST
[[vk::ext_builtin_output(/* ViewportIndex */ 10)]] static uint ViewportIndex PER_PRIMITIVE;
#define WRITE_FACET(primitive) ViewportIndex AT(primitive) = ViewportOf(primitive)
#endif

#if SHADER_PIXEL && FORM_SEMANTIC
uint2 main(Vertex vertex, Facet facet) : SV_Target { return uint2(vertex.label, facet.viewport); }
#elif SHADER_PIXEL
[[vk::ext_builtin_input(/* ViewportIndex */ 10)]] static const uint ViewportIndex;
uint2 main(Vertex vertex) : SV_Target { return uint2(vertex.label, ViewportIndex); }
#endif

#include "../_shared/raster.hlsli"
