about: CullMaskKHR is the mask that the ray was traced with, not the instance's.
proves: [CullMaskKHR/$stage/in]
include: [_three-rays.yaml]
source: { hlsl: cull-mask.hlsl, glsl: cull-mask.glsl }
compiler_needs: [inline-builtins]
axes:
  stage: [intersection, anyhit, closesthit, miss]
expect:
  seen: exact
