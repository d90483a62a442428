#include "../_shared/shapes.hlsli"

#if SHADER_VERTEX
[[vk::ext_builtin_output(/* Position */ 0)]] static float4 Position;
[[vk::ext_builtin_output(/* ClipDistance */ 3)]] static float ClipDistance[2];

void Place(out float4 position, uint corner) { position = Spike(1.0, 0.0, corner); }
void Deepen(inout float2 wz) { wz.y = 0.375 * wz.x; }
void Double(inout float4 value) { value *= 2.0; }
void Increase(inout float value, float by) { value += by; }

void Fill(out float distances[2], float4 position) {
  distances[0] = position.w;
  distances[1] = 5.0;
}

// The argument is a copy, so the variable itself is unchanged until the function returns.
void AddVariable(inout float value) {
  value += 10.0;
  value += ClipDistance[0];
}

void main(uint corner : SV_VertexID, uint instance : SV_InstanceID) {
  Place(Position, corner);
  Deepen(Position.wz);
  Double(Position);
  Increase(Position[2 + instance], 0.25);
  Fill(ClipDistance, Position);
  Increase(ClipDistance[1 - instance], Position.z);
  AddVariable(ClipDistance[0]);
}

#else
float4 main(float4 window : SV_Position, float2 clip : SV_ClipDistance) : SV_Target { return float4(window.zw, clip); }
#endif
