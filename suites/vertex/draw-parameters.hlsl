RWStructuredBuffer<int3> seen : register(u0);

#if FORM_EXT
[[vk::ext_builtin_input(/* BaseVertex */ 4424)]] static const int baseVertex;
[[vk::ext_builtin_input(/* BaseInstance */ 4425)]] static const uint baseInstance;
[[vk::ext_builtin_input(/* DrawIndex */ 4426)]] static const uint draw;
#endif

float4 main(
#if FORM_SEMANTIC
    int baseVertex : SV_StartVertexLocation,
    uint baseInstance : SV_StartInstanceLocation,
    [[vk::builtin("DrawIndex")]] uint draw : DRAW,
#elif FORM_ATTRIBUTE
    [[vk::builtin("BaseVertex")]] int baseVertex : BASE_VERTEX,
    [[vk::builtin("BaseInstance")]] uint baseInstance : BASE_INSTANCE,
    [[vk::builtin("DrawIndex")]] uint draw : DRAW,
#endif
    uint vertexSlot : VERTEX_SLOT, uint instanceSlot : INSTANCE_SLOT) : SV_Position {
  seen[vertexSlot + instanceSlot] = int3(baseVertex, baseInstance, draw);
  return float4(0.0, 0.0, 0.0, 1.0);
}
