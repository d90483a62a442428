about: In an intersection shader RayTmaxKHR shrinks when a hit is accepted, so it is loaded again afterwards.
proves: [RayTmaxKHR/intersection/in]
include: [../_shared/probe.yaml]
source: { hlsl: t-max-around-report.hlsl, glsl: t-max-around-report.glsl }
axes:
  stage:
    intersection: { trace: { size: [1, 1, 1] } }
  form:
    intrinsic: {}
    ext: { compiler_needs: [inline-builtins] }
buffers:
  seen: { count: 1 }
expect:
  seen: exact
