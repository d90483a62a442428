#include "../_shared/shapes.hlsli"

struct Vertex {
  float2 pixel : PIXEL;
  float4 position : SV_Position;
#if BY_REFERENCE && SHADER_VERTEX
  float2 clip : SV_ClipDistance;
#endif
};

#if SHADER_VERTEX
Vertex main(uint corner : SV_VertexID) {
  Vertex vertex;
  vertex.position = Cover(corner);
  vertex.pixel = 32.0 * vertex.position.xy;
#if BY_REFERENCE
  vertex.clip = vertex.pixel + 2.0;
#endif
  return vertex;
}

#elif BY_REFERENCE
[[vk::ext_builtin_input(/* ClipDistance */ 3)]] static const float ClipDistance[2];

[[vk::ext_capability(/* InterpolationFunction */ 52)]]
[[vk::ext_instruction(78, "GLSL.std.450")]]
float InterpolateAtOffset([[vk::ext_reference]] float value, float2 offset);

float2 main() : SV_Target {
  float2 offset = float2(0.25, -0.125);
  return float2(InterpolateAtOffset(ClipDistance[0], offset), InterpolateAtOffset(ClipDistance[1], offset));
}

#else
float2 Shifted(float2 value) { return EvaluateAttributeSnapped(value, int2(4, -2)); }

float2 ShiftedPixel(Vertex vertex) { return Shifted(vertex.pixel); }

float2 main(Vertex vertex) : SV_Target { return ShiftedPixel(vertex); }
#endif
