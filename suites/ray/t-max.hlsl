#if SHADER_PROBED
RWStructuredBuffer<float> seen : register(u0);

#if FORM_EXT
[[vk::ext_builtin_input(/* RayTmaxKHR */ 5326)]] static const float Tmax;
void Probe(uint slot) { seen[slot] = Tmax; }
#else
void Probe(uint slot) { seen[slot] = RayTCurrent(); }
#endif
#endif

#include "../_shared/probe.hlsli"
