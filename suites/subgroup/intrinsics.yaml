about: The wave intrinsics agree with a ballot of the active lanes, in every stage.
include: [../_shared/probe.yaml]
source: { hlsl: intrinsics.hlsl, glsl: intrinsics.glsl }
buffers:
  seen: { count: 48 }
expect:
  seen: exact
