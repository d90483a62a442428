#include "../_shared/shapes.hlsli"

struct Vertex {
  float2 pixel : PIXEL;
  float4 position : SV_Position;
};

#if SHADER_VERTEX
Vertex main(uint corner : SV_VertexID) {
  Vertex vertex;
  vertex.position = Cover(corner);
  vertex.pixel = 32.0 * vertex.position.xy;
  return vertex;
}

#elif BY_REFERENCE
[[vk::ext_capability(/* InterpolationFunction */ 52)]]
[[vk::ext_instruction(78, "GLSL.std.450")]]
float2 InterpolateAtOffset([[vk::ext_reference]] float2 value, float2 offset);

float2 main(float2 pixel : PIXEL) : SV_Target {
  return InterpolateAtOffset(pixel, float2(0.25, -0.125));
}

#else
float2 Shifted(float2 value) { return EvaluateAttributeSnapped(value, int2(4, -2)); }

float2 ShiftedPixel(Vertex vertex) { return Shifted(vertex.pixel); }

float2 main(Vertex vertex) : SV_Target { return ShiftedPixel(vertex); }
#endif
