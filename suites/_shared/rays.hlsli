// The ray-tracing entry points of probe.hlsli. Slot s traces ray s % 3 of rays.yaml.

struct Ray {
  float3 origin;
  float3 direction;
  float t_min, t_max;
  uint flags, mask;
  uint3 target;
  float t_hit;
  uint kind;
};

StructuredBuffer<Ray> rays : register(t8);
RaytracingAccelerationStructure scene : register(t9);

struct Parcel { uint unused; };
struct Attributes { float2 weights; };

uint Slot() {
  uint3 id = DispatchRaysIndex(), size = DispatchRaysDimensions();
  return id.x + size.x * (id.y + size.y * id.z);
}

#if SHADER_RAYGEN
[shader("raygeneration")]
void main() {
  PROBE(Slot());
  Parcel parcel = { 0 };
#if STAGE_CALLABLE
  CallShader(0, parcel);
#elif !STAGE_RAYGEN
  Ray ray = rays[Slot() % 3];
  RayDesc description = { ray.origin, ray.t_min, ray.direction, ray.t_max };
  TraceRay(scene, ray.flags, ray.mask, 0, 0, 0, description, parcel);
#endif
}

#elif SHADER_INTERSECTION
[shader("intersection")]
void main() {
  Ray ray = rays[Slot() % 3];
  // A device may also offer boxes that the ray only passes near.
  if (any(uint3(InstanceIndex(), GeometryIndex(), PrimitiveIndex()) != ray.target))
    return;
  PROBE(Slot());
#if !STAGE_INTERSECTION
  Attributes attributes = { 0.25, 0.25 };
  ReportHit(ray.t_hit, ray.kind, attributes);
#endif
}

#elif SHADER_ANYHIT
[shader("anyhit")]
void main(inout Parcel parcel, in Attributes attributes) { PROBE(Slot()); }

#elif SHADER_CLOSESTHIT
[shader("closesthit")]
void main(inout Parcel parcel, in Attributes attributes) { PROBE(Slot()); }

#elif SHADER_MISS
[shader("miss")]
void main(inout Parcel parcel) { PROBE(Slot()); }

#elif SHADER_CALLABLE
[shader("callable")]
void main(inout Parcel parcel) { PROBE(Slot()); }
#endif
