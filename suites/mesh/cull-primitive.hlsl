#include "../_shared/shapes.hlsli"

struct Vertex {
  nointerpolation uint label : LABEL;
  float4 position : SV_Position;
};

#if SHADER_MESH
#if FORM_EXT
[[vk::ext_builtin_output(/* CullPrimitiveEXT */ 5299)]] static bool CullPrimitive[4];
#define DROPPED CullPrimitive[primitive]
#else
struct Facet { bool dropped : SV_CullPrimitive; };
#define DROPPED facets[primitive].dropped
#endif

[outputtopology("triangle")] [numthreads(4, 1, 1)]
void main(uint primitive : SV_GroupIndex,
#if FORM_SEMANTIC
          out primitives Facet facets[4],
#endif
          out vertices Vertex corners[12], out indices uint3 links[4]) {
  SetMeshOutputCounts(12, 4);
  for (uint corner = 0; corner < 3; ++corner) {
    Vertex vertex = { 10 + primitive, Spike(primitive, 0.0, corner) };
    corners[3 * primitive + corner] = vertex;
  }
  links[primitive] = 3 * primitive + uint3(0, 1, 2);
#if VALUE_COMPUTED
  DROPPED = primitive == 1 || primitive == 2;
#else
  if (primitive == 1 || primitive == 2)
    DROPPED = true;
  else
    DROPPED = false;
#endif
}

#else
uint main(Vertex vertex) : SV_Target { return vertex.label; }
#endif
