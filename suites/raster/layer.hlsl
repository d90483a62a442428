#include "../_shared/labelled.hlsli"

uint LayerOf(uint primitive) { return primitive ^ 2; }

#if FORM_SEMANTIC
#define FACET 1
struct Facet { uint layer : SV_RenderTargetArrayIndex; };

Facet MakeFacet(uint primitive) {
  Facet facet = { LayerOf(primitive) };
  return facet;
}
#elif SHADER_LAST
[[vk::ext_builtin_output(/* Layer */ 9)]] static uint Layer PER_PRIMITIVE;
#define WRITE_FACET(primitive) Layer AT(primitive) = LayerOf(primitive)
#endif

#if SHADER_PIXEL && FORM_SEMANTIC
uint2 main(Vertex vertex, Facet facet) : SV_Target { return uint2(vertex.label, facet.layer); }
#elif SHADER_PIXEL
[[vk::ext_builtin_input(/* Layer */ 9)]] static const uint Layer;
uint2 main(Vertex vertex) : SV_Target { return uint2(vertex.label, Layer); }
#endif

#include "../_shared/raster.hlsli"
