#include "../_shared/shapes.hlsli"

struct Vertex {
  float2 pixel : PIXEL;
  float4 position : SV_Position;
};

#if SHADER_VERTEX
Vertex main(uint corner : SV_VertexID) {
  Vertex vertex = { 32.0 * Cover(corner).xy, Cover(corner) };
  return vertex;
}

#else
#if BY_REFERENCE
[[vk::ext_capability(/* InterpolationFunction */ 52)]]
[[vk::ext_instruction(78, "GLSL.std.450")]]
float2 InterpolateAtOffset([[vk::ext_reference]] float2 value, float2 offset);

float2 Shifted(float2 value) { return InterpolateAtOffset(value, float2(0.25, -0.125)); }
#else
float2 Shifted(float2 value) { return EvaluateAttributeSnapped(value, int2(4, -2)); }
#endif

float2 ShiftedPixel(Vertex vertex) { return Shifted(vertex.pixel); }

float2 main(Vertex vertex) : SV_Target { return ShiftedPixel(vertex); }
#endif
