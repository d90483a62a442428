struct Point { uint slot : SLOT; };

struct Constants {
  uint slot : PATCH_SLOT;
#if FORM_SEMANTIC
  float outer[4] : SV_TessFactor;
  float inner[2] : SV_InsideTessFactor;
#endif
};

#if FORM_SEMANTIC
#define Outer constants.outer
#define Inner constants.inner
#elif SHADER_HULL
[[vk::ext_builtin_output(/* TessLevelOuter */ 11)]] static float Outer[4];
[[vk::ext_builtin_output(/* TessLevelInner */ 12)]] static float Inner[2];
#elif SHADER_DOMAIN
[[vk::ext_builtin_input(/* TessLevelOuter */ 11)]] static const float Outer[4];
[[vk::ext_builtin_input(/* TessLevelInner */ 12)]] static const float Inner[2];
#endif

#if SHADER_VERTEX
Point main(uint vertex : SV_VertexID) {
  Point output = { vertex };
  return output;
}

#elif SHADER_HULL
Constants Choose(InputPatch<Point, 1> points) {
  Constants constants;
  constants.slot = points[0].slot;
  for (uint edge = 0; edge < 4; ++edge)
    Outer[edge] = 1.25 + edge + 0.5 * constants.slot;
  Inner[0] = 5.5 + constants.slot;
  Inner[1] = 3.0 - constants.slot;
  return constants;
}

[domain("quad")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(1)] [patchconstantfunc("Choose")]
Point main(InputPatch<Point, 1> points, uint id : SV_OutputControlPointID) { return points[id]; }

#else
struct Seen { float4 outer; float2 inner; };
RWStructuredBuffer<Seen> seen : register(u0);

[domain("quad")]
float4 main(Constants constants, const OutputPatch<Point, 1> points, float2 at : SV_DomainLocation) : SV_Position {
  Seen record = { Outer, Inner };
  if (all(at == 0.0))
    seen[constants.slot] = record;
  return float4(0.0, 0.0, 0.0, 1.0);
}
#endif
