#if SHADER_PROBED
RWStructuredBuffer<uint> seen : register(u0);

#if FORM_EXT
[[vk::ext_builtin_input(/* HitKindKHR */ 5333)]] static const uint Kind;
void Probe(uint slot) { seen[slot] = Kind; }
#else
void Probe(uint slot) { seen[slot] = HitKind(); }
#endif
#endif

#include "../_shared/probe.hlsli"
