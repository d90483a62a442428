#include "../_shared/shapes.hlsli"

#if ORDER_CW
#define TOPOLOGY "triangle_cw"
#else
#define TOPOLOGY "triangle_ccw"
#endif

#if DOMAIN_TRIANGLES
#define DOMAIN "tri"
#define LEVELS 1.0, 1.0, 1.0, 1.0
typedef float3 Place;
struct Levels { float outer[3] : SV_TessFactor; float inner : SV_InsideTessFactor; };
#else
#define DOMAIN "quad"
#define LEVELS 1.0, 1.0, 1.0, 1.0, 1.0, 1.0
typedef float2 Place;
struct Levels { float outer[4] : SV_TessFactor; float inner[2] : SV_InsideTessFactor; };
#endif

struct Point { uint patch : PATCH; };

#if SHADER_VERTEX
Point main(uint vertex : SV_VertexID) {
  Point output = { vertex };
  return output;
}

#elif SHADER_HULL
Levels Choose() {
  Levels levels = { LEVELS };
  return levels;
}

[domain(DOMAIN)] [partitioning("integer")] [outputtopology(TOPOLOGY)]
[outputcontrolpoints(1)] [patchconstantfunc("Choose")]
Point main(InputPatch<Point, 1> points, uint id : SV_OutputControlPointID) { return points[id]; }

#elif SHADER_DOMAIN
[domain(DOMAIN)]
float4 main(Levels levels, const OutputPatch<Point, 1> points, Place at : SV_DomainLocation)
    : SV_Position {
  return AtPixel(16.0 * at.xy - float2(2.0, 5.0));
}

#else
uint main(bool front : SV_IsFrontFace) : SV_Target { return front ? 1 : 2; }
#endif
