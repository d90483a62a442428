struct Point {
  uint slot : SLOT;
  float4 position : SV_Position;
};

#if SHADER_VERTEX
Point main(uint vertex : SV_VertexID, uint instance : SV_InstanceID) {
  Point output = { 3 * instance + vertex / 2, 0.0, 0.0, 0.0, 1.0 };
  return output;
}

#else
RWStructuredBuffer<uint2> seen : register(u0);

#if FORM_EXT
[[vk::ext_builtin_input(/* PrimitiveId */ 7)]] static const uint primitive;
[[vk::ext_builtin_input(/* InvocationId */ 8)]] static const uint invocation;
#endif

[instance(2)] [maxvertexcount(2)]
void main(line Point ends[2],
#if FORM_SEMANTIC
          uint primitive : SV_PrimitiveID, uint invocation : SV_GSInstanceID,
#endif
          inout LineStream<Point> stream) {
  seen[2 * ends[0].slot + invocation] = uint2(primitive, invocation);
}
#endif
