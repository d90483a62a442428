RWStructuredBuffer<uint3> in_hull : register(u0);
RWStructuredBuffer<uint2> in_domain : register(u1);

#if FORM_EXT && !SHADER_VERTEX
[[vk::ext_builtin_input(/* PatchVertices */ 14)]] static const uint PatchVertices;
[[vk::ext_builtin_input(/* PrimitiveId */ 7)]] static const uint primitive;
#endif
#if FORM_EXT && SHADER_HULL
[[vk::ext_builtin_input(/* InvocationId */ 8)]] static const uint invocation;
#endif
// PatchVertices has no semantic, since a patch's size is part of its type.
#if FORM_SEMANTIC && SHADER_HULL
#define PatchVertices 5
#elif FORM_SEMANTIC
#define PatchVertices 2
#endif

struct Point { uint slot : SLOT; };

struct Levels {
  float outer[3] : SV_TessFactor;
  float inner : SV_InsideTessFactor;
};

#if SHADER_VERTEX
Point main(uint vertex : SV_VertexID, uint instance : SV_InstanceID) {
  Point output = { 3 * instance + vertex / 5 };
  return output;
}

#elif SHADER_HULL
Levels CornersOnly() {
  Levels levels = { 1.0, 1.0, 1.0, 1.0 };
  return levels;
}

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(2)] [patchconstantfunc("CornersOnly")]
Point main(
#if FORM_SEMANTIC
    uint primitive : SV_PrimitiveID,
#endif
    uint id : SV_OutputControlPointID, InputPatch<Point, 5> points) {
#if FORM_SEMANTIC
  uint invocation = id;
#endif
  in_hull[2 * points[0].slot + invocation] = uint3(primitive, invocation, PatchVertices);
  return points[0];
}

#else
[domain("tri")]
float4 main(
#if FORM_SEMANTIC
    uint primitive : SV_PrimitiveID,
#endif
    Levels levels, const OutputPatch<Point, 2> points, float3 at : SV_DomainLocation) : SV_Position {
  if (at.x == 1.0)
    in_domain[points[0].slot] = uint2(primitive, PatchVertices);
  return float4(0.0, 0.0, 0.0, 1.0);
}
#endif
