// Patch n is one line of level n + 1. Where fractional spacing puts its points differs between
// devices, so only their side of the middle is recorded.
#if SPACING_EQUAL
#define PARTITIONING "integer"
#elif SPACING_EVEN
#define PARTITIONING "fractional_even"
#else
#define PARTITIONING "fractional_odd"
#endif

struct Levels { float outer[2] : SV_TessFactor; };
struct Point { uint patch : PATCH; };

#if SHADER_VERTEX
Point main(uint vertex : SV_VertexID) {
  Point output = { vertex };
  return output;
}

#elif SHADER_HULL
Levels Choose(InputPatch<Point, 1> points) {
  Levels levels = { 1.0, float(points[0].patch + 1) };
  return levels;
}

[domain("isoline")] [partitioning(PARTITIONING)] [outputtopology("line")]
[outputcontrolpoints(1)] [patchconstantfunc("Choose")]
Point main(InputPatch<Point, 1> points, uint id : SV_OutputControlPointID) { return points[id]; }

#else
RWStructuredBuffer<uint> seen : register(u0);

[domain("isoline")]
float4 main(Levels levels, const OutputPatch<Point, 1> points, float2 at : SV_DomainLocation)
    : SV_Position {
  uint side = uint(at.x > 0.001) + uint(at.x > 0.499) + uint(at.x > 0.501) + uint(at.x > 0.999);
  seen[5 * points[0].patch + side] = 1;
  return float4(0.0, 0.0, 0.0, 1.0);
}
#endif
