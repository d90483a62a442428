#ifdef SHADER_VERTEX
float4 main(float2 corner : POSITION) : SV_Position { return float4(corner, 0.5, 1); }
#else
[[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D tint;
[[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState nearest;
float4 main(float4 at : SV_Position) : SV_Target {
  return tint.Sample(nearest, 0.5) + float4(floor(at.xy) / 255, 0, 0);
}
#endif
