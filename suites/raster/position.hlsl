#include "../_shared/outputs.hlsli"

struct Vertex {
  nointerpolation uint label : LABEL;
#if !FORM_EXT
  float4 position : SV_Position;
#endif
};

#if SHADER_LAST
#if FORM_EXT
[[vk::ext_builtin_output(/* Position */ 0)]] static float4 Position PER_VERTEX;
#endif

Vertex MakeVertex(uint primitive, uint corner) {
  float2 place = Spike(primitive, primitive == 1 ? 0.0 : -1.0, corner).xy;
  float4 position = float4(place, 0.125 * (primitive + 1), 1.0) * float(2u << primitive);
  Vertex vertex;
  vertex.label = 10 + primitive;
#if FORM_EXT
  Position AT(3 * primitive + corner) = position;
#else
  vertex.position = position;
#endif
  return vertex;
}

#elif SHADER_PIXEL
float4 main(nointerpolation uint label : LABEL, float4 window : SV_Position) : SV_Target {
  return float4(label, window.z, window.w, 0.0);
}
#endif

#include "../_shared/raster.hlsli"
