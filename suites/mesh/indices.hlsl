// Vertex v belongs to row v % 3, and is its corner v / 3. Two primitives use rows 2 and 0.
#include "../_shared/shapes.hlsli"

#if TOPOLOGY_POINTS
#define TOPOLOGY "point"
#define BUILTIN /* PrimitivePointIndicesEXT */ 5294
typedef uint Link;
static const Link LINKS[2] = { 5, 0 };
float4 Place(uint row, uint corner) { return AtPixel(float2(corner, row) + 0.5); }
#elif TOPOLOGY_LINES
#define TOPOLOGY "line"
#define BUILTIN /* PrimitiveLineIndicesEXT */ 5295
typedef uint2 Link;
static const Link LINKS[2] = { uint2(5, 2), uint2(0, 3) };
float4 Place(uint row, uint corner) { return AtPixel(float2(corner == 1 ? 6.0 : -4.0, row + 0.5)); }
#else
#define TOPOLOGY "triangle"
#define BUILTIN /* PrimitiveTriangleIndicesEXT */ 5296
typedef uint3 Link;
static const Link LINKS[2] = { uint3(8, 2, 5), uint3(3, 0, 6) };
float4 Place(uint row, uint corner) { return Spike(0.0, row, corner); }
#endif

struct Vertex {
  nointerpolation uint label : LABEL;
  float4 position : SV_Position;
#if TOPOLOGY_POINTS && SHADER_MESH
  [[vk::builtin("PointSize")]] float size : PSIZE;
#endif
};

#if SHADER_MESH
#if FORM_EXT
[[vk::ext_builtin_output(BUILTIN)]] static Link links[2];
#endif

[outputtopology(TOPOLOGY)] [numthreads(9, 1, 1)]
void main(uint index : SV_GroupIndex,
#if FORM_SEMANTIC
          out indices Link links[2],
#endif
          out vertices Vertex corners[9]) {
  SetMeshOutputCounts(9, 2);
  corners[index].label = 10 * (index % 3 + 1);
  corners[index].position = Place(index % 3, index / 3);
#if TOPOLOGY_POINTS
  corners[index].size = 1.0;
#endif
  if (index < 2)
    links[index] = LINKS[index];
}

#else
uint main(Vertex vertex, bool front : SV_IsFrontFace) : SV_Target { return vertex.label + (front ? 1 : 0); }
#endif
