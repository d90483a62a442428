RWStructuredBuffer<uint> seen : register(u0);

#if FORM_EXT
[[vk::ext_builtin_input(/* InstanceIndex */ 43)]] static const uint instance;
float4 main(uint vertex : SV_VertexID) : SV_Position {
#else
float4 main(uint vertex : SV_VertexID, uint instance : SV_InstanceID) : SV_Position {
#endif
  if (vertex == 0)
    seen[instance % 8] = 100 + instance;
  return float4(0.0, 0.0, 0.0, 1.0);
}
