// Patch 1 has an outer level of zero. Were it tessellated, its points would be recorded with 10 added.
#if DOMAIN_TRIANGLES
#define DOMAIN "tri"
#define TOPOLOGY "triangle_cw"
#define LEVELS(on) 1.0 * on, 2.0, 3.0, 2.0
struct Levels { float outer[3] : SV_TessFactor; float inner : SV_InsideTessFactor; };
#elif DOMAIN_QUADS
#define DOMAIN "quad"
#define TOPOLOGY "triangle_cw"
#define LEVELS(on) 1.0, 2.0, 3.0, 4.0 * on, 2.0, 3.0
struct Levels { float outer[4] : SV_TessFactor; float inner[2] : SV_InsideTessFactor; };
#else
#define DOMAIN "isoline"
#define TOPOLOGY "line"
#define LEVELS(on) 2.0, 3.0 * on
struct Levels { float outer[2] : SV_TessFactor; };
#endif

struct Point { uint patch : PATCH; };

#if SHADER_VERTEX
Point main(uint vertex : SV_VertexID) {
  Point output = { vertex };
  return output;
}

#elif SHADER_HULL
Levels Choose(InputPatch<Point, 1> points) {
  float on = points[0].patch == 0 ? 1.0 : 0.0;
  Levels levels = { LEVELS(on) };
  return levels;
}

[domain(DOMAIN)] [partitioning("integer")] [outputtopology(TOPOLOGY)]
[outputcontrolpoints(1)] [patchconstantfunc("Choose")]
Point main(InputPatch<Point, 1> points, uint id : SV_OutputControlPointID) { return points[id]; }

#else
RWStructuredBuffer<float3> seen : register(u0);

float4 Record(uint patch, float3 at) {
  uint2 cell = uint2(12.0 * saturate(at.xy) + 0.5);
  seen[169 * patch + 13 * cell.y + cell.x] = at + 10.0 * patch;
  return float4(0.0, 0.0, 0.0, 1.0);
}

#if FORM_EXT
[[vk::ext_builtin_input(/* TessCoord */ 13)]] static const float3 TessCoord;

[domain(DOMAIN)]
float4 main(Levels levels, const OutputPatch<Point, 1> points) : SV_Position { return Record(points[0].patch, TessCoord); }
#elif DOMAIN_TRIANGLES
[domain(DOMAIN)]
float4 main(Levels levels, const OutputPatch<Point, 1> points, float3 at : SV_DomainLocation) : SV_Position {
  return Record(points[0].patch, at);
}
#else
[domain(DOMAIN)]
float4 main(Levels levels, const OutputPatch<Point, 1> points, float2 at : SV_DomainLocation) : SV_Position {
  return Record(points[0].patch, float3(at, 0.0));
}
#endif
#endif
