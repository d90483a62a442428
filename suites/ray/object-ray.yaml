about: A hit group sees its instance's transform both ways, and the ray in the instance's space.
proves:
  - ObjectRayOriginKHR/$stage/in
  - ObjectRayDirectionKHR/$stage/in
  - ObjectToWorldKHR/$stage/in
  - WorldToObjectKHR/$stage/in
include: [_three-rays.yaml]
source: { hlsl: object-ray.hlsl, glsl: object-ray.glsl }
axes:
  stage: [intersection, anyhit, closesthit]
  form:
    intrinsic: {}
    transposed: {}
    ext: { compiler_needs: [inline-builtins] }
expect:
  seen: { absolute: 1e-3 }
