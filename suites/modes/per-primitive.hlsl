// There are as many vertices as primitives, so the labels could pass for the vertices'.
#include "../_shared/shapes.hlsli"

#if SHADER_MESH
struct Vertex { float4 position : SV_Position; };
struct Facet { nointerpolation uint label : LABEL; };

[outputtopology("triangle")] [numthreads(6, 1, 1)]
void main(uint index : SV_GroupIndex, out vertices Vertex corners[6], out indices uint3 links[6],
          out primitives Facet facets[6]) {
  SetMeshOutputCounts(6, 6);
  corners[index].position = Spike(float(index / 3), 0.0, index % 3);
  links[index] = 3 * (index % 2) + uint3(0, 1, 2);
  facets[index].label = 10 + index;
}

#else
// HLSL has no word for a pixel shader's per-primitive input, and Vulkan needs one.
[[vk::ext_capability(/* MeshShadingEXT */ 5283), vk::ext_extension("SPV_EXT_mesh_shader")]]
uint main([[vk::ext_decorate(/* PerPrimitiveEXT */ 5271)]] nointerpolation uint label : LABEL)
    : SV_Target {
  return label;
}
#endif
