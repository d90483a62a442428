#if SHADER_PROBED
RWStructuredBuffer<uint> seen : register(u0);

#if FORM_EXT
[[vk::ext_builtin_input(/* DeviceIndex */ 4438)]] static const uint device;
#else
#define INPUTS , [[vk::builtin("DeviceIndex")]] uint device : DEVICE
#endif
#define PROBE(slot) seen[slot] = 100 + device
#endif

#include "../_shared/probe.hlsli"
