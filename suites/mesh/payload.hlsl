struct Payload { uint first_slot; uint parent; };

#if SHADER_AMPLIFICATION
groupshared Payload sent;

[numthreads(1, 1, 1)]
void main(uint3 group : SV_GroupID) {
  sent.first_slot = 3 * group.x;
  sent.parent = 50 + group.x;
  DispatchMesh(1, group.x == 0 ? 3 : 1, group.x == 0 ? 1 : 2, sent);
}

#else
[[vk::ext_builtin_input(/* NumWorkgroups */ 24)]] static const uint3 NumWorkgroups;

struct Seen { uint parent; uint3 group; uint3 groups; };
RWStructuredBuffer<Seen> seen : register(u0);

struct Vertex { float4 position : SV_Position; };

[outputtopology("triangle")] [numthreads(1, 1, 1)]
void main(uint3 group : SV_GroupID, in payload Payload received, out vertices Vertex corners[3],
          out indices uint3 links[1]) {
  SetMeshOutputCounts(0, 0);
  Seen record = { received.parent, group, NumWorkgroups };
  seen[min(received.first_slot + group.y + group.z, 5)] = record;
}
#endif
