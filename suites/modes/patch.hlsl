struct Constants {
  float outer[2] : SV_TessFactor;
  uint labels[2] : LABEL;
};

struct Point { uint patch : PATCH; };

#if SHADER_VERTEX
Point main(uint vertex : SV_VertexID) {
  Point output = { vertex };
  return output;
}

#elif SHADER_HULL
RWStructuredBuffer<uint> in_hull : register(u0);

Constants Choose(InputPatch<Point, 1> points) {
  Constants constants = { 1.0, 1.0, 10 + points[0].patch, 20 + points[0].patch };
  return constants;
}

[domain("isoline")] [partitioning("integer")] [outputtopology("line")]
[outputcontrolpoints(2)] [patchconstantfunc("Choose")]
Point main(InputPatch<Point, 1> points, uint id : SV_OutputControlPointID) {
  in_hull[2 * points[0].patch + id] = 30 + id;
  return points[0];
}

#else
RWStructuredBuffer<uint> in_domain : register(u1);

[domain("isoline")]
float4 main(Constants constants, const OutputPatch<Point, 2> points, float2 at : SV_DomainLocation)
    : SV_Position {
  uint end = uint(at.x > 0.5);
  in_domain[2 * points[0].patch + end] = constants.labels[end];
  return float4(0.0, 0.0, 0.0, 1.0);
}
#endif
