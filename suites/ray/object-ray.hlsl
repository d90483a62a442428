#if SHADER_PROBED
struct Seen { float3 origin; float3 direction; float4x3 to_world; float4x3 to_object; };
RWStructuredBuffer<Seen> seen : register(u0);

#if FORM_EXT
[[vk::ext_builtin_input(/* ObjectRayOriginKHR */ 5323)]] static const float3 Origin;
[[vk::ext_builtin_input(/* ObjectRayDirectionKHR */ 5324)]] static const float3 Direction;
[[vk::ext_builtin_input(/* ObjectToWorldKHR */ 5330)]] static const float4x3 ToWorld;
[[vk::ext_builtin_input(/* WorldToObjectKHR */ 5331)]] static const float4x3 ToObject;
#endif

void Probe(uint slot) {
#if FORM_EXT
  Seen record = { Origin, Direction, ToWorld, ToObject };
#elif FORM_TRANSPOSED
  Seen record = { ObjectRayOrigin(), ObjectRayDirection(), transpose(ObjectToWorld3x4()), transpose(WorldToObject3x4()) };
#else
  Seen record = { ObjectRayOrigin(), ObjectRayDirection(), ObjectToWorld4x3(), WorldToObject4x3() };
#endif
  seen[slot] = record;
}
#endif

#include "../_shared/probe.hlsli"
