#if SHADER_PROBED
RWStructuredBuffer<uint> seen : register(u0);

#if FORM_EXT
[[vk::ext_builtin_input(/* DrawIndex */ 4426)]] static const uint draw;
#define INPUTS , uint3 group : SV_GroupID
#else
#define INPUTS , uint3 group : SV_GroupID, [[vk::builtin("DrawIndex")]] uint draw : DRAW
#endif
#define PROBE(index) seen[(3 * draw + group.x) % 9] = 20 + draw
#endif

#include "../_shared/probe.hlsli"
