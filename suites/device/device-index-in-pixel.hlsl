#define PLACE(primitive, corner) Cover(corner)
#include "../_shared/labelled.hlsli"

#define FACET 1
struct Facet {
  uint layer : SV_RenderTargetArrayIndex;
  uint viewport : SV_ViewportArrayIndex;
  uint id : SV_PrimitiveID;
};

Facet MakeFacet(uint primitive) { return (Facet)1; }

#if SHADER_PIXEL
[[vk::ext_builtin_input(/* DeviceIndex */ 4438)]] static const uint DeviceIndex;
[[vk::ext_builtin_input(/* ViewIndex */ 4440)]] static const uint ViewIndex;

float2 main(Vertex vertex) : SV_Target { return 100 + uint2(DeviceIndex, ViewIndex); }
#endif

#include "../_shared/raster.hlsli"
