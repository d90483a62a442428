#if SHADER_PROBED
RWStructuredBuffer<float2> seen : register(u0);

#if FORM_EXT
[[vk::ext_builtin_input(/* RayTmaxKHR */ 5326)]] static const float Tmax;
#else
#define Tmax RayTCurrent()
#endif

struct Nothing { float2 unused; };

void Probe(uint slot) {
  float before = Tmax;
  ReportHit(1.5, 0, (Nothing)0);
  // An intersection shader may run again for the same box, with the hit already accepted.
  if (before > 1.5)
    seen[slot] = float2(before, Tmax);
}
#endif

#include "../_shared/probe.hlsli"
