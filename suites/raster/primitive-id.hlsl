#include "../_shared/labelled.hlsli"

uint IdOf(uint primitive) { return 70 - 3 * primitive; }

#if FORM_SEMANTIC && ID_WRITTEN
#define FACET 1
struct Facet { uint id : SV_PrimitiveID; };

Facet MakeFacet(uint primitive) {
  Facet facet = { IdOf(primitive) };
  return facet;
}
#elif SHADER_LAST && ID_WRITTEN
[[vk::ext_builtin_output(/* PrimitiveId */ 7)]] static uint PrimitiveId PER_PRIMITIVE;
#define WRITE_FACET(primitive) PrimitiveId AT(primitive) = IdOf(primitive)
#endif

#if SHADER_PIXEL && FORM_SEMANTIC
uint2 main(Vertex vertex, uint id : SV_PrimitiveID) : SV_Target { return uint2(vertex.label, id); }
#elif SHADER_PIXEL
[[vk::ext_builtin_input(/* PrimitiveId */ 7)]] static const uint PrimitiveId;
uint2 main(Vertex vertex) : SV_Target { return uint2(vertex.label, PrimitiveId); }
#endif

#include "../_shared/raster.hlsli"
