#include "../_shared/outputs.hlsli"

struct Vertex {
  nointerpolation uint label : LABEL;
  float4 position : SV_Position;
#if FORM_SEMANTIC
  float clip[2] : SV_ClipDistance;
  float cull[2] : SV_CullDistance;
#endif
};

#if SHADER_LAST
#if FORM_EXT
[[vk::ext_builtin_output(/* ClipDistance */ 3)]] static float ClipDistance PER_VERTEX[2];
[[vk::ext_builtin_output(/* CullDistance */ 4)]] static float CullDistance PER_VERTEX[2];
#endif

Vertex MakeVertex(uint primitive, uint corner) {
  float2 pixel = Band(primitive, 1.0, corner);
  float2 clip = float2(pixel.x - 2.0, primitive == 1 ? -3.0 : 3.0);
  float2 cull = float2(primitive == 2 ? -5.0 : 5.0, primitive == 3 ? -1.0 : 2.0 - pixel.x);
  Vertex vertex;
  vertex.label = primitive;
  vertex.position = AtPixel(pixel);
  for (uint plane = 0; plane < 2; ++plane) {
#if FORM_EXT
    ClipDistance AT(3 * primitive + corner)[plane] = clip[plane];
    CullDistance AT(3 * primitive + corner)[plane] = cull[plane];
#else
    vertex.clip[plane] = clip[plane];
    vertex.cull[plane] = cull[plane];
#endif
  }
  return vertex;
}

#elif SHADER_PIXEL && FORM_EXT
[[vk::ext_builtin_input(/* ClipDistance */ 3)]] static const float ClipDistance[2];
[[vk::ext_builtin_input(/* CullDistance */ 4)]] static const float CullDistance[2];

float4 main(Vertex vertex) : SV_Target {
  return float4(ClipDistance[0], ClipDistance[1], CullDistance[0], CullDistance[1]);
}

#elif SHADER_PIXEL
float4 main(Vertex vertex) : SV_Target {
  return float4(vertex.clip[0], vertex.clip[1], vertex.cull[0], vertex.cull[1]);
}
#endif

#include "../_shared/raster.hlsli"
