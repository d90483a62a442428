//--- vertex: -T vs_6_8 -fvk-support-nonzero-base-instance -fspv-reflect -Gis
struct Out { precise float4 at : SV_Position; float3 clip_a : SV_ClipDistance1; float2 clip_b : SV_ClipDistance0; int2x2 m : M; bool b : B; };
Out main(float3x2 m : M, uint copy : SV_InstanceID, [[vk::builtin("PointSize")]] out float size : PSIZE) {
  size = m._32 * copy;
  return (Out)size;
}
//--- hull: -T hs_6_0
struct Point { float4 at : SV_Position; float weight : W; };
struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float2 extra : EXTRA; };
Patch Constants(InputPatch<Point, 4> from, const OutputPatch<Point, 3> to, uint id : SV_PrimitiveID) {
  return (Patch)(from[3].weight + to[id].weight);
}
[domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)] [patchconstantfunc("Constants")]
Point main(InputPatch<Point, 4> from, uint id : SV_OutputControlPointID) { return from[id]; }
//--- domain: -T ds_6_0
struct Point { float4 at : SV_Position; };
[domain("quad")]
Point main(const OutputPatch<Point, 4> points, float2 uv : SV_DomainLocation, float edges[4] : SV_TessFactor, float extra : EXTRA) {
  return (Point)(points[1].at * uv.x + edges[3] + extra);
}
//--- geometry: -T gs_6_0
struct Corner { float4 at : SV_Position; float cull : SV_CullDistance; };
struct Out { Corner corner; uint layer : SV_RenderTargetArrayIndex; };
void Emit(Corner corner, uint layer, inout TriangleStream<Out> stream) { Out o = {corner, layer}; stream.Append(o); }
[maxvertexcount(3)] [instance(2)]
void main(triangle Corner corners[3], uint copy : SV_GSInstanceID, inout TriangleStream<Out> stream) {
  for (int i = 0; i < 3; ++i) Emit(corners[i], copy, stream);
  stream.RestartStrip();
}
//--- two streams: -T gs_6_0
// not portable
struct A { float a : A; };
[maxvertexcount(2)] void main(point A from[1], inout PointStream<A> first, inout PointStream<A> second) {
  first.Append(from[0]); second.Append(from[0]); second.RestartStrip();
}
//--- amplification: -T as_6_5 -fspv-target-env=vulkan1.2
struct Payload { uint ids[4]; };
groupshared Payload shared_payload;
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) { shared_payload.ids[i] = i; DispatchMesh(1, 2, 3, shared_payload); }
//--- mesh: -T ms_6_5 -fspv-target-env=vulkan1.2
struct Payload { uint ids[4]; };
struct Corner { float4 at : SV_Position; float2 clips : SV_ClipDistance; };
struct Facet { bool drop : SV_CullPrimitive; uint label : LABEL; };
void Place(out vertices Corner corners[4], uint i) { corners[i].at.yx = i; corners[i].clips[i & 1] = 1; }
[outputtopology("line")] [numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex, in payload Payload given, out vertices Corner corners[4], out indices uint2 lines[2], out primitives Facet facets[2]) {
  SetMeshOutputCounts(4, 2);
  Place(corners, i);
  lines[i / 2] = uint2(i, i + 1);
  facets[i / 2] = (Facet)given.ids[i];
}
//--- ray tracing: -T lib_6_5 -fspv-target-env=vulkan1.2
struct Payload { float4 sum; };
RaytracingAccelerationStructure scene;
[[vk::shader_record_ext]] ConstantBuffer<Payload> record;
[shader("raygeneration")] void Start() {
  RayDesc ray = {DispatchRaysIndex(), 0, DispatchRaysDimensions(), 1};
  Payload p = record;
  TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray, p);
  CallShader(0, p);
}
[shader("intersection")] void Meet() {
  Payload where = {ObjectRayOrigin() + ObjectRayDirection(), RayTMin()};
  if (ReportHit(RayTCurrent(), 1, where)) ReportHit(RayTCurrent(), GeometryIndex(), where);
}
void Stop(inout Payload p) { p.sum = HitKind(); AcceptHitAndEndSearch(); }
[shader("anyhit")] void Any(inout Payload p, BuiltInTriangleIntersectionAttributes at) { if (at.barycentrics.x) IgnoreHit(); Stop(p); }
[shader("closesthit")] void Closest(inout Payload p, Payload at) {
  p.sum = ObjectToWorld()[0] + WorldToObject()[1] + ObjectToWorld3x4()[2] + WorldToObject3x4()[0] + at.sum;
  p.sum.xyz += ObjectToWorld4x3()[3] + WorldToObject4x3()[3] + InstanceIndex() + InstanceID() + PrimitiveIndex();
}
[shader("miss")] void Miss(inout Payload p) { p.sum = float4(WorldRayOrigin() + WorldRayDirection(), RayFlags()); }
[shader("callable")] void Callee(inout Payload p) { p.sum += 1; }
//--- ray queries: -T ps_6_5 -fspv-target-env=vulkan1.2
RaytracingAccelerationStructure scene;
void Begin(RayQuery<RAY_FLAG_SKIP_TRIANGLES> q) { RayDesc ray = (RayDesc)1; q.TraceRayInline(scene, 0, 0xff, ray); }
float3 main() : SV_Target {
  RayQuery<RAY_FLAG_SKIP_TRIANGLES> q;
  Begin(q);
  float3 sum = q.RayFlags() + q.RayTMin() + q.WorldRayOrigin() + q.WorldRayDirection();
  while (q.Proceed()) {
    sum += q.CandidateType() + q.CandidateTriangleRayT() + q.CandidateProceduralPrimitiveNonOpaque() + q.CandidateInstanceIndex();
    sum += q.CandidateInstanceID() + q.CandidateInstanceContributionToHitGroupIndex() + q.CandidateGeometryIndex() + q.CandidatePrimitiveIndex();
    sum += q.CandidateObjectRayOrigin() + q.CandidateObjectRayDirection() + q.CandidateTriangleBarycentrics().x + q.CandidateTriangleFrontFace();
    sum += q.CandidateObjectToWorld4x3()[0] + q.CandidateWorldToObject4x3()[0] + q.CandidateObjectToWorld3x4()._11 + q.CandidateWorldToObject3x4()._11;
    q.CommitNonOpaqueTriangleHit(); q.CommitProceduralPrimitiveHit(1); q.Abort();
  }
  sum += q.CommittedStatus() + q.CommittedRayT() + q.CommittedInstanceIndex();
  sum += q.CommittedInstanceID() + q.CommittedInstanceContributionToHitGroupIndex() + q.CommittedGeometryIndex() + q.CommittedPrimitiveIndex();
  sum += q.CommittedObjectRayOrigin() + q.CommittedObjectRayDirection() + q.CommittedTriangleBarycentrics().x + q.CommittedTriangleFrontFace();
  return sum + q.CommittedObjectToWorld4x3()[0] + q.CommittedWorldToObject4x3()[0] + q.CommittedObjectToWorld3x4()._11 + q.CommittedWorldToObject3x4()._11;
}
