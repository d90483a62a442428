#if SHADER_PROBED
RWStructuredBuffer<uint> seen : register(u0);
[[vk::ext_capability(/* RayCullMaskKHR */ 6020), vk::ext_extension("SPV_KHR_ray_cull_mask")]]
[[vk::ext_builtin_input(/* CullMaskKHR */ 6021)]] static const uint CullMask;

void Probe(uint slot) { seen[slot] = CullMask; }
#endif

#include "../_shared/probe.hlsli"
