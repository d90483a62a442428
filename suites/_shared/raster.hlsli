// The entry points of raster.yaml, apart from the pixel shader. A case defines:
//   Vertex, and Vertex MakeVertex(uint primitive, uint corner)
//   POINTS, if each corner is to be a point
//   for an output that belongs to the primitive, either Facet with FACET and Facet MakeFacet(uint primitive),
//   or WRITE_FACET(primitive)

#ifndef WRITE_FACET
#define WRITE_FACET(primitive)
#endif

#if POINTS
#define TESSELLATED_TOPOLOGY "point"
#define STREAM PointStream
#else
#define TESSELLATED_TOPOLOGY "triangle_cw"
#define STREAM TriangleStream
#endif

struct Seed { uint primitive : SEED; };

struct Levels {
  float outer[3] : SV_TessFactor;
  float inner : SV_InsideTessFactor;
};

#if SHADER_LAST && !SHADER_MESH
struct Output {
  Vertex vertex;
#if FACET
  Facet facet;
#endif
};

Output MakeOutput(uint primitive, uint corner) {
  Output output;
  output.vertex = MakeVertex(primitive, corner);
#if FACET
  output.facet = MakeFacet(primitive);
#endif
  WRITE_FACET(primitive);
  return output;
}
#endif

#if SHADER_VERTEX && SHADER_LAST
Output main(uint vertex : SV_VertexID) { return MakeOutput(vertex / 3, vertex % 3); }

#elif SHADER_VERTEX
Seed main(uint vertex : SV_VertexID) {
  Seed seed = { vertex };
  return seed;
}

#elif SHADER_HULL
Levels CornersOnly() {
  Levels levels = { 1.0, 1.0, 1.0, 1.0 };
  return levels;
}

[domain("tri")] [partitioning("integer")] [outputtopology(TESSELLATED_TOPOLOGY)]
[outputcontrolpoints(1)] [patchconstantfunc("CornersOnly")]
Seed main(InputPatch<Seed, 1> seeds, uint id : SV_OutputControlPointID) { return seeds[id]; }

#elif SHADER_DOMAIN
[domain("tri")]
Output main(Levels levels, const OutputPatch<Seed, 1> seeds, float3 at : SV_DomainLocation) {
  return MakeOutput(seeds[0].primitive, uint(at.y + 2.0 * at.z));
}

#elif SHADER_GEOMETRY
[maxvertexcount(3)]
void main(point Seed seeds[1], inout STREAM<Output> stream) {
  for (uint corner = 0; corner < 3; ++corner)
    stream.Append(MakeOutput(seeds[0].primitive, corner));
}

#elif SHADER_MESH && POINTS
[outputtopology("point")] [numthreads(12, 1, 1)]
void main(uint index : SV_GroupIndex, out vertices Vertex corners[12], out indices uint links[12]) {
  SetMeshOutputCounts(12, 12);
  corners[index] = MakeVertex(index / 3, index % 3);
  links[index] = index;
}

#elif SHADER_MESH
[outputtopology("triangle")] [numthreads(4, 1, 1)]
void main(uint primitive : SV_GroupIndex,
#if FACET
          out primitives Facet facets[4],
#endif
          out vertices Vertex corners[12], out indices uint3 links[4]) {
  SetMeshOutputCounts(12, 4);
  for (uint corner = 0; corner < 3; ++corner)
    corners[3 * primitive + corner] = MakeVertex(primitive, corner);
  links[primitive] = 3 * primitive + uint3(0, 1, 2);
#if FACET
  facets[primitive] = MakeFacet(primitive);
#endif
  WRITE_FACET(primitive);
}
#endif
