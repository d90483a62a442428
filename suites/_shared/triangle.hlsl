#include "shapes.hlsli"

float4 main(uint corner : SV_VertexID) : SV_Position {
#if ONE_PIXEL
  return Spike(0.0, 0.0, corner);
#elif PARTIAL
  // All of pixel 0, and pixel 1 left of x = 1.5625.
  return AtPixel(corner == 0 ? float2(-8.0, 0.5) : float2(1.5625, corner == 1 ? -8.0 : 9.0));
#elif PERSPECTIVE
  // Corners (0, 0), (8, 0) and (0, 8), each with its own z and w.
  float3 z = float3(0.25, 0.75, 0.5), w = float3(2.0, 4.0, 1.0);
  float4 flat = AtPixel(float2(corner == 1 ? 8.0 : 0.0, corner == 2 ? 8.0 : 0.0));
  return float4(flat.xy, z[corner], 1.0) * w[corner];
#else
  return float4(Cover(corner).xy, DEPTH, 1.0);
#endif
}
