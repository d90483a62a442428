about: RayTmaxKHR is the ray's upper bound until something is hit, and then the distance of the hit.
proves: [RayTmaxKHR/$stage/in]
include: [_three-rays.yaml]
source: { hlsl: t-max.hlsl, glsl: t-max.glsl }
axes:
  ray:
    open: { axes: { stage: [intersection, miss] } }
    hit: { own_golden: true, axes: { stage: [anyhit, closesthit] } }
  form:
    intrinsic: {}
    ext: { compiler_needs: [inline-builtins] }
expect:
  seen: { absolute: 1e-4 }
