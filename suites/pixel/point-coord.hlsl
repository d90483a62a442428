#include "../_shared/shapes.hlsli"

#if SHADER_VERTEX
float4 main([[vk::builtin("PointSize")]] out float size : PSIZE) : SV_Position {
  size = SIZE;
  return AtPixel(float2(2.0, 1.0));
}
#else
[[vk::ext_builtin_input(/* PointCoord */ 16)]] static const float2 PointCoord;
float2 main() : SV_Target { return PointCoord; }
#endif
