#if SHADER_PROBED
struct Seen { float3 first; float3 second; float3 third; };
RWStructuredBuffer<Seen> seen : register(u0);

[[vk::ext_capability(/* RayTracingPositionFetchKHR */ 5336)]]
[[vk::ext_extension("SPV_KHR_ray_tracing_position_fetch")]]
[[vk::ext_builtin_input(/* HitTriangleVertexPositionsKHR */ 5335)]] static const float3 Positions[3];

void Probe(uint slot) {
  Seen record = { Positions[0], Positions[1], Positions[2] };
  seen[slot] = record;
}
#endif

#include "../_shared/probe.hlsli"
