// The twin of rays.hlsli.

struct Ray {
  vec3 origin;
  vec3 direction;
  float t_min, t_max;
  uint flags, mask;
  uvec3 target;
  float t_hit;
  uint kind;
};

layout(binding = 8) readonly buffer Rays { Ray rays[]; };

uint slot() { return gl_LaunchIDEXT.x + gl_LaunchSizeEXT.x * (gl_LaunchIDEXT.y + gl_LaunchSizeEXT.y * gl_LaunchIDEXT.z); }

#if SHADER_RAYGEN && STAGE_CALLABLE
layout(location = 0) callableDataEXT uint parcel;
void main() {
  parcel = 0;
  executeCallableEXT(0, 0);
}

#elif SHADER_RAYGEN && !STAGE_RAYGEN
layout(binding = 9) uniform accelerationStructureEXT scene;
layout(location = 0) rayPayloadEXT uint parcel;
void main() {
  Ray ray = rays[slot() % 3];
  parcel = 0;
  traceRayEXT(scene, ray.flags, ray.mask, 0, 0, 0, ray.origin, ray.t_min, ray.direction, ray.t_max, 0);
}

#elif SHADER_INTERSECTION
void main() {
  Ray ray = rays[slot() % 3];
  if (uvec3(gl_InstanceID, gl_GeometryIndexEXT, gl_PrimitiveID) != ray.target)
    return;
  probe(slot());
#if !STAGE_INTERSECTION
  reportIntersectionEXT(ray.t_hit, ray.kind);
#endif
}

#else
#if SHADER_CALLABLE
layout(location = 0) callableDataInEXT uint parcel;
#elif !SHADER_RAYGEN
layout(location = 0) rayPayloadInEXT uint parcel;
#endif
void main() { probe(slot()); }
#endif
