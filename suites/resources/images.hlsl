#if SHADER_COMPUTE
Texture2D<float> ramp : register(t0);
SamplerState wrapping : register(s1);
[[vk::combinedImageSampler]] TextureCube<float> sky : register(t2);
[[vk::combinedImageSampler]] SamplerState skySampler : register(s2);
Texture3D<uint> volume : register(t3);
RWTexture2D<float4> scratch : register(u4);

[numthreads(1, 1, 1)]
void main() {
  scratch[uint2(0, 0)] = float4(ramp.SampleLevel(wrapping, float2(1.25, 0.75), 0.0), ramp.Load(int3(0, 0, 1)),
                                sky.SampleLevel(skySampler, float3(0.0, -1.0, 0.0), 0.0), volume.Load(int4(0, 0, 1, 0)));
}

#else
[[vk::input_attachment_index(0)]] [[vk::binding(0)]] SubpassInput<float4> earlier;

float4 main() : SV_Target { return 2.0 * earlier.SubpassLoad(); }
#endif
