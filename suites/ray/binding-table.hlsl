struct Parcel { uint value; };
struct Attributes { float2 weights; };

[[vk::shader_record_ext]] ConstantBuffer<Parcel> record;

#if SHADER_RAYGEN
RaytracingAccelerationStructure scene : register(t0);
RWStructuredBuffer<uint> seen : register(u1);

[shader("raygeneration")]
void main() {
  uint slot = DispatchRaysIndex().x;
  RayDesc ray = { float3(slot + 0.25, 0.25, 0.0), 0.0, float3(0.0, 0.0, 1.0), 2.0 };
  Parcel parcel = { 100 };
  TraceRay(scene, RAY_FLAG_NONE, 0xFF, 0, 1, 0, ray, parcel);
  CallShader(0, parcel);
  seen[slot] = parcel.value;
}

#elif SHADER_PLAIN
[shader("closesthit")]
void main(inout Parcel parcel, in Attributes attributes) { parcel.value += record.value; }

#elif SHADER_DOUBLING
[shader("closesthit")]
void main(inout Parcel parcel, in Attributes attributes) { parcel.value += 2 * record.value; }

#elif SHADER_ANYHIT
[shader("anyhit")]
void main(inout Parcel parcel, in Attributes attributes) { IgnoreHit(); }

#elif SHADER_MISS
[shader("miss")]
void main(inout Parcel parcel) { parcel.value += record.value; }

#else
[shader("callable")]
void main(inout Parcel parcel) { parcel.value += record.value; }
#endif
