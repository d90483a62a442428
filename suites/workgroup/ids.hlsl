#if SHADER_PROBED
struct Seen { uint3 global; uint3 group; uint3 local; uint index; };
RWStructuredBuffer<Seen> seen : register(u0);
StructuredBuffer<uint3> watched : register(t1);

void Record(uint3 global, uint3 group, uint3 local, uint index) {
  Seen record = { global, group, local, index };
  for (uint slot = 0; slot < 4; ++slot)
    if (all(global == watched[slot]))
      seen[slot] = record;
}

#if FORM_EXT
[[vk::ext_builtin_input(/* GlobalInvocationId */ 28)]] static const uint3 GlobalInvocationId;
[[vk::ext_builtin_input(/* WorkgroupId */ 26)]] static const uint3 WorkgroupId;
[[vk::ext_builtin_input(/* LocalInvocationId */ 27)]] static const uint3 LocalInvocationId;
[[vk::ext_builtin_input(/* LocalInvocationIndex */ 29)]] static const uint LocalInvocationIndex;
#define NEEDS_NO_SLOT // SV_GroupIndex would declare LocalInvocationIndex a second time
#define PROBE(index) Record(GlobalInvocationId, WorkgroupId, LocalInvocationId, LocalInvocationIndex)
#else
#define INPUTS , uint3 global : SV_DispatchThreadID, uint3 group : SV_GroupID, uint3 local : SV_GroupThreadID
#define PROBE(index) Record(global, group, local, index)
#endif
#endif

#include "../_shared/probe.hlsli"
