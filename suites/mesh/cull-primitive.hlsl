#include "../_shared/labelled.hlsli"

bool IsDropped(uint primitive) { return primitive == 1 || primitive == 2; }

#if FORM_SEMANTIC
#define FACET 1
struct Facet { bool dropped : SV_CullPrimitive; };

Facet MakeFacet(uint primitive) {
  Facet facet = { IsDropped(primitive) };
  return facet;
}
#elif SHADER_MESH
[[vk::ext_builtin_output(/* CullPrimitiveEXT */ 5299)]] static bool CullPrimitive[4];
#define WRITE_FACET(primitive) CullPrimitive[primitive] = IsDropped(primitive)
#endif

#if SHADER_PIXEL
uint main(Vertex vertex) : SV_Target { return vertex.label; }
#endif

#include "../_shared/raster.hlsli"
