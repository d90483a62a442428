about: The stages along a ray see the origin, direction, lower bound and flags that it was traced with.
proves:
  - WorldRayOriginKHR/$stage/in
  - WorldRayDirectionKHR/$stage/in
  - RayTminKHR/$stage/in
  - IncomingRayFlagsKHR/$stage/in
include: [_three-rays.yaml]
source: { hlsl: world-ray.hlsl, glsl: world-ray.glsl }
axes:
  stage: [intersection, anyhit, closesthit, miss]
  form:
    intrinsic: {}
    ext: { compiler_needs: [inline-builtins] }
expect:
  seen: { absolute: 1e-5 }
