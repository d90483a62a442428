RWStructuredBuffer<uint> seen : register(u0);

#if FORM_EXT
[[vk::ext_builtin_input(/* VertexIndex */ 42)]] static const uint vertex;
float4 main(uint slot : SLOT) : SV_Position {
#else
float4 main(uint slot : SLOT, uint vertex : SV_VertexID) : SV_Position {
#endif
  seen[slot] = vertex;
  return float4(0.0, 0.0, 0.0, 1.0);
}
