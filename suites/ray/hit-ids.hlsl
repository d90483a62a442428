#if SHADER_PROBED
struct Seen { uint instance; uint custom; uint geometry; uint primitive; };
RWStructuredBuffer<Seen> seen : register(u0);

#if FORM_EXT
[[vk::ext_builtin_input(/* InstanceId */ 6)]] static const uint Instance;
[[vk::ext_builtin_input(/* InstanceCustomIndexKHR */ 5327)]] static const uint Custom;
[[vk::ext_builtin_input(/* RayGeometryIndexKHR */ 5352)]] static const uint Geometry;
[[vk::ext_builtin_input(/* PrimitiveId */ 7)]] static const uint Primitive;
#endif

void Probe(uint slot) {
#if FORM_EXT
  Seen record = { Instance, Custom, Geometry, Primitive };
#else
  Seen record = { InstanceIndex(), InstanceID(), GeometryIndex(), PrimitiveIndex() };
#endif
  seen[slot] = record;
}
#endif

#include "../_shared/probe.hlsli"
