RaytracingAccelerationStructure scene : register(t0);
RWStructuredBuffer<float2> seen : register(u1);

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  RayDesc ray = { float3(id.x + 0.5, 1.0, 0.0), 0.0, float3(0.0, 0.0, 1.0), 10.0 };
  RayQuery<RAY_FLAG_NONE> query;
  query.TraceRayInline(scene, RAY_FLAG_NONE, 0xFF, ray);
  while (query.Proceed()) {}
  if (query.CommittedStatus() == COMMITTED_TRIANGLE_HIT)
    seen[id.x] = float2(query.CommittedPrimitiveIndex(), query.CommittedRayT());
}
