// Semantics would write only the levels of one domain, and leave the others undefined.
#if DOMAIN_TRIANGLES
#define DOMAIN "tri"
#define TOPOLOGY "triangle_cw"
#elif DOMAIN_QUADS
#define DOMAIN "quad"
#define TOPOLOGY "triangle_cw"
#else
#define DOMAIN "isoline"
#define TOPOLOGY "line"
#endif

struct Point { uint patch : PATCH; };

#if SHADER_VERTEX
Point main(uint vertex : SV_VertexID) {
  Point output = { vertex };
  return output;
}

#elif SHADER_HULL
[[vk::ext_builtin_output(/* TessLevelOuter */ 11)]] static float Outer[4];
[[vk::ext_builtin_output(/* TessLevelInner */ 12)]] static float Inner[2];

void Choose() { Outer[0] = Outer[1] = Outer[2] = Outer[3] = Inner[0] = Inner[1] = 1.0; }

[domain(DOMAIN)] [partitioning("integer")] [outputtopology(TOPOLOGY)]
[outputcontrolpoints(1)] [patchconstantfunc("Choose")]
Point main(InputPatch<Point, 1> points, uint id : SV_OutputControlPointID) { return points[id]; }

#else
RWStructuredBuffer<float3> seen : register(u0);
[[vk::ext_builtin_input(/* TessCoord */ 13)]] static const float3 TessCoord;

[domain(DOMAIN)]
float4 main(const OutputPatch<Point, 1> points) : SV_Position {
  seen[uint(TessCoord.x > 0.5) + 2 * uint(TessCoord.y > 0.5)] = TessCoord;
  return float4(0.0, 0.0, 0.0, 1.0);
}
#endif
