about: A hit group sees which instance, geometry and primitive it was called for. HLSL's InstanceID() is the custom index.
proves:
  - InstanceId/$stage/in
  - InstanceCustomIndexKHR/$stage/in
  - RayGeometryIndexKHR/$stage/in
  - PrimitiveId/$stage/in
include: [_three-rays.yaml]
source: { hlsl: hit-ids.hlsl, glsl: hit-ids.glsl }
axes:
  stage: [intersection, anyhit, closesthit]
  form:
    intrinsic: {}
    ext: { compiler_needs: [inline-builtins] }
expect:
  seen: exact
