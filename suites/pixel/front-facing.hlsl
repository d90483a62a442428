#include "../_shared/shapes.hlsli"

#if SHADER_VERTEX
float4 main(uint corner : SV_VertexID, uint column : SV_InstanceID) : SV_Position {
  return Spike(column, 0.0, column == 0 ? corner : 2 - corner);
}
#elif FORM_EXT
[[vk::ext_builtin_input(/* FrontFacing */ 17)]] static const bool FrontFacing;
uint main() : SV_Target { return FrontFacing ? 1 : 0; }
#else
uint main(bool front : SV_IsFrontFace) : SV_Target { return front ? 1 : 0; }
#endif
