#include "../_shared/shapes.hlsli"

#if SHADER_VERTEX
struct Vertex {
  float4 position : SV_Position;
  [[vk::builtin("PointSize")]] float size : PSIZE;
};

Vertex main() {
  Vertex vertex = { AtPixel(float2(2.0, 1.0)), SIZE };
  return vertex;
}
#else
[[vk::ext_builtin_input(/* PointCoord */ 16)]] static const float2 PointCoord;
float2 main() : SV_Target { return PointCoord; }
#endif
