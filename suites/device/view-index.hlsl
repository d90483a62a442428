// Each stage adds its view to the trail, as one more decimal digit.
#include "../_shared/shapes.hlsli"

#if FORM_EXT
[[vk::ext_builtin_input(/* ViewIndex */ 4440)]] static const uint view;
#define VIEW
#else
#define VIEW , uint view : SV_ViewID
#endif

struct Vertex {
  nointerpolation uint trail : TRAIL;
  float4 position : SV_Position;
};

Vertex Extended(Vertex vertex, uint digit) {
  vertex.trail = 10 * vertex.trail + digit;
  return vertex;
}

struct Levels {
  float outer[3] : SV_TessFactor;
  float inner : SV_InsideTessFactor;
};

#if SHADER_VERTEX
Vertex main(uint corner : SV_VertexID VIEW) {
  Vertex vertex = { view, Cover(corner) };
  return vertex;
}

#elif SHADER_HULL
Levels CornersOnly() {
  Levels levels = { 1.0, 1.0, 1.0, 1.0 };
  return levels;
}

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("CornersOnly")]
Vertex main(InputPatch<Vertex, 3> corners, uint corner : SV_OutputControlPointID VIEW) {
  return Extended(corners[corner], view);
}

#elif SHADER_DOMAIN
[domain("tri")]
Vertex main(Levels levels, const OutputPatch<Vertex, 3> corners, float3 at : SV_DomainLocation VIEW) {
  return Extended(corners[uint(at.y + 2.0 * at.z)], view);
}

#elif SHADER_GEOMETRY
[maxvertexcount(3)]
void main(triangle Vertex corners[3], inout TriangleStream<Vertex> stream VIEW) {
  for (uint corner = 0; corner < 3; ++corner)
    stream.Append(Extended(corners[corner], view));
}

#elif SHADER_MESH
[outputtopology("triangle")] [numthreads(3, 1, 1)]
void main(uint corner : SV_GroupIndex VIEW, out vertices Vertex corners[3], out indices uint3 links[1]) {
  SetMeshOutputCounts(3, 1);
  Vertex vertex = { view, Cover(corner) };
  corners[corner] = vertex;
  if (corner == 0)
    links[0] = uint3(0, 1, 2);
}

#else
uint main(Vertex vertex VIEW) : SV_Target { return Extended(vertex, view).trail; }
#endif
