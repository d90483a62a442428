#include "../_shared/shapes.hlsli"

struct Vertex {
  nointerpolation float constant : CONSTANT;
  noperspective float on_screen : ON_SCREEN;
  float corrected : CORRECTED;
  float4 position : SV_Position;
};

#if SHADER_VERTEX
Vertex main(uint corner : SV_VertexID) {
  float value = float(10u << corner), w = float3(2.0, 4.0, 1.0)[corner];
  float4 at = AtPixel(float2(corner == 1 ? 8.0 : 0.0, corner == 2 ? 8.0 : 0.0));
  Vertex vertex = { value, value, value, at * w };
  return vertex;
}

#else
float4 main(Vertex vertex) : SV_Target {
  return float4(vertex.constant, vertex.on_screen, vertex.corrected, 0.0);
}
#endif
