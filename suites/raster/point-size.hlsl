#include "../_shared/outputs.hlsli"

struct Vertex {
  nointerpolation uint label : LABEL;
  float4 position : SV_Position;
#if FORM_ATTRIBUTE
  [[vk::builtin("PointSize")]] float size : PSIZE;
#endif
};

#if SHADER_LAST
#if FORM_EXT
[[vk::ext_builtin_output(/* PointSize */ 1)]] static float PointSize PER_VERTEX;
#endif

// Only the corners of primitive 0 land on the target.
Vertex MakeVertex(uint primitive, uint corner) {
  float size = 1.0 + corner;
  Vertex vertex;
  vertex.label = 1 + corner;
  vertex.position = AtPixel(float2(3.0 * corner, 8.0 * primitive) + 0.5 * size);
#if FORM_EXT
  PointSize AT(3 * primitive + corner) = size;
#else
  vertex.size = size;
#endif
  return vertex;
}

#elif SHADER_PIXEL
uint main(nointerpolation uint label : LABEL) : SV_Target { return label; }
#endif

#include "../_shared/raster.hlsli"
