#if SHADER_PROBED
RWStructuredBuffer<uint3> seen : register(u0);
StructuredBuffer<uint3> watched : register(t1);

#if WORKGROUP_SIZE
[[vk::ext_builtin_input(/* WorkgroupSize */ 25)]] static const uint3 Size;
#else
[[vk::ext_builtin_input(/* NumWorkgroups */ 24)]] static const uint3 Size;
#endif

void Record(uint3 global) {
  for (uint slot = 0; slot < 4; ++slot)
    if (all(global == watched[slot]))
      seen[slot] = Size;
}

#define INPUTS , uint3 global : SV_DispatchThreadID
#define PROBE(index) Record(global)
#endif

#include "../_shared/probe.hlsli"
