#include "../_shared/shapes.hlsli"

#if SHADER_VERTEX
float4 main(uint corner : SV_VertexID, out float2 clip : SV_ClipDistance) : SV_Position {
  clip = Cover(corner).xy + 2.0;
  return Cover(corner);
}

#else
[[vk::ext_builtin_input(/* ClipDistance */ 3)]] static const float ClipDistance[2];

[[vk::ext_capability(/* InterpolationFunction */ 52)]]
[[vk::ext_instruction(78, "GLSL.std.450")]]
float InterpolateAtOffset([[vk::ext_reference]] float value, float2 offset);

void main(out uint drawn : SV_Target0, out float unchecked : SV_Target1) {
  drawn = 1;
  unchecked = InterpolateAtOffset(ClipDistance[1], float2(0.25, -0.125));
}
#endif
