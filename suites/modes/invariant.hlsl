#include "../_shared/shapes.hlsli"

#if SHADER_VERTEX
struct Vertex { precise float4 position : SV_Position; };

Vertex main(uint corner : SV_VertexID) {
  Vertex vertex = { Spike(1.0, 0.0, corner) };
  return vertex;
}

#else
uint main() : SV_Target { return 1; }
#endif
