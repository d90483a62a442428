RaytracingAccelerationStructure scene : register(t0);
RWStructuredBuffer<uint4> seen : register(u1);

[numthreads(2, 1, 1)]
void main(uint3 group : SV_GroupID, uint3 thread : SV_DispatchThreadID) {
  RayDesc ray = { float3(10 * group.x, 0, 0), 0, float3(0, 0, 1), 9 };
  RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
  query.TraceRayInline(scene, 0, 0xFF, ray);
  query.Proceed();
  bool hits = query.CommittedStatus() == COMMITTED_TRIANGLE_HIT;
  seen[thread.x] = uint4(group, hits ? round(query.CommittedRayT()) : 255);
}
