about: HitKindKHR tells a triangle's front from its back, or is what the intersection shader reported.
proves: [HitKindKHR/$stage/in]
include: [_three-rays.yaml]
source: { hlsl: hit-kind.hlsl, glsl: hit-kind.glsl }
axes:
  stage: [anyhit, closesthit]
  shape:
    default: {}
    boxes: { own_golden: true, include: [../_shared/boxes.yaml], shaders: { intersection: {} } }
  form:
    intrinsic: {}
    ext: { compiler_needs: [inline-builtins] }
expect:
  seen: exact
