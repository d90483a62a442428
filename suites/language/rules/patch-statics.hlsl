struct Point { float4 at : SV_Position; float value : VALUE; };
struct Patch { float edge[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float2 counts : COUNTS; };

static float total = 4;
float Count() { static float calls = total; return ++calls; }

#if SHADER_VERTEX
Point main(uint i : SV_VertexID) { Point p = {0, 0, 0, 1, i + 1}; return p; }
#elif SHADER_HULL
Patch PerPatch() { Patch p = (Patch)1; p.counts = float2(total, Count()); return p; }

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
[patchconstantfunc("PerPatch")]
Point main(InputPatch<Point, 3> given, uint i : SV_OutputControlPointID) {
  Point p = given[i];
  total = 9;
  p.value *= Count();
  return p;
}
#else
RWStructuredBuffer<float4> seen;

[domain("tri")]
float4 main(Patch p, const OutputPatch<Point, 3> points, float3 at : SV_DomainLocation) : SV_Position {
  if (at.x == 1)
    seen[0] = float4(p.counts, points[0].value, points[2].value);
  return 0;
}
#endif
