#if SHADER_PROBED
struct Seen { float3 origin; float3 direction; float t_min; uint flags; };
RWStructuredBuffer<Seen> seen : register(u0);

#if FORM_EXT
[[vk::ext_builtin_input(/* WorldRayOriginKHR */ 5321)]] static const float3 Origin;
[[vk::ext_builtin_input(/* WorldRayDirectionKHR */ 5322)]] static const float3 Direction;
[[vk::ext_builtin_input(/* RayTminKHR */ 5325)]] static const float Tmin;
[[vk::ext_builtin_input(/* IncomingRayFlagsKHR */ 5351)]] static const uint Flags;
#endif

void Probe(uint slot) {
#if FORM_EXT
  Seen record = { Origin, Direction, Tmin, Flags };
#else
  Seen record = { WorldRayOrigin(), WorldRayDirection(), RayTMin(), RayFlags() };
#endif
  seen[slot] = record;
}
#endif

#include "../_shared/probe.hlsli"
