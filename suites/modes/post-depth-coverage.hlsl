#include "../_shared/shapes.hlsli"

#if SHADER_VERTEX
float4 main(uint corner : SV_VertexID) : SV_Position {
  float2 at = Cover(corner).xy;
  return float4(at, 0.5 * at.x + 0.4921875, 1.0);
}

#else
[[vk::post_depth_coverage]] [earlydepthstencil]
float main(uint covered : SV_Coverage) : SV_Target { return covered; }
#endif
