// The entry points of probe.yaml. In the probed shader, a case defines `void Probe(uint slot)`.
// For inputs that are parameters it defines INPUTS as `, uint name : SEMANTIC`, and PROBE(slot) to pass them on.
#include "shapes.hlsli"

#ifndef INPUTS
#define INPUTS
#endif
#if !SHADER_PROBED
#define PROBE(slot)
#elif !defined(PROBE)
#define PROBE(slot) Probe(slot)
#endif

struct Point {
  uint slot : SLOT;
  float4 position : SV_Position;
};

struct Levels {
  float outer[3] : SV_TessFactor;
  float inner : SV_InsideTessFactor;
};

#if SHADER_VERTEX
Point main(uint vertex : SV_VertexID INPUTS) {
  PROBE(vertex);
  Point output = { vertex, Cover(vertex % 3) };
  return output;
}

#elif SHADER_HULL
Levels CornersOnly() {
  Levels levels = { 1.0, 1.0, 1.0, 1.0 };
  return levels;
}

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("CornersOnly")]
Point main(InputPatch<Point, 3> points, uint corner : SV_OutputControlPointID INPUTS) {
  PROBE(points[corner].slot);
  return points[corner];
}

#elif SHADER_DOMAIN
[domain("tri")]
Point main(Levels levels, const OutputPatch<Point, 3> points, float3 at : SV_DomainLocation INPUTS) {
  Point corner = points[uint(at.y + 2.0 * at.z)];
  PROBE(corner.slot);
  return corner;
}

#elif SHADER_GEOMETRY
[instance(2)] [maxvertexcount(2)]
void main(point Point points[1], uint copy : SV_GSInstanceID, inout LineStream<Point> stream INPUTS) {
  PROBE(2 * points[0].slot + copy);
}

#elif SHADER_PIXEL
void main(float4 window : SV_Position INPUTS) { PROBE(8 * uint(window.y) + uint(window.x)); }

#elif SHADER_COMPUTE && defined(NEEDS_NO_SLOT)
[numthreads(THREADS_X, THREADS_Y, THREADS_Z)]
void main() { PROBE(0); }

#elif SHADER_COMPUTE
[numthreads(THREADS_X, THREADS_Y, THREADS_Z)]
void main(uint index : SV_GroupIndex INPUTS) { PROBE(index); }

#elif SHADER_AMPLIFICATION
struct Payload { uint unused; };
groupshared Payload sent;

[numthreads(THREADS_X, THREADS_Y, THREADS_Z)]
void main(uint index : SV_GroupIndex INPUTS) {
  PROBE(index);
  DispatchMesh(0, 0, 0, sent);
}

#elif SHADER_MESH
[outputtopology("triangle")] [numthreads(THREADS_X, THREADS_Y, THREADS_Z)]
void main(uint index : SV_GroupIndex INPUTS, out vertices Point corners[3], out indices uint3 links[1]) {
  SetMeshOutputCounts(0, 0);
  PROBE(index);
}

#else
#include "rays.hlsli"
#endif
