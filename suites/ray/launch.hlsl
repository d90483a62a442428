#if SHADER_PROBED
RWStructuredBuffer<uint3> ids : register(u0);
RWStructuredBuffer<uint3> sizes : register(u1);

#if FORM_EXT
[[vk::ext_builtin_input(/* LaunchIdKHR */ 5319)]] static const uint3 LaunchId;
[[vk::ext_builtin_input(/* LaunchSizeKHR */ 5320)]] static const uint3 LaunchSize;

void Probe(uint slot) {
  ids[slot] = LaunchId;
  sizes[slot] = LaunchSize;
}
#else
void Probe(uint slot) {
  ids[slot] = DispatchRaysIndex();
  sizes[slot] = DispatchRaysDimensions();
}
#endif
#endif

#include "../_shared/probe.hlsli"
