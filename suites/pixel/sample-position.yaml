about: SamplePosition is the shaded sample's place in its pixel.
proves: [SamplePosition/pixel/in]
include: [../_shared/triangle.yaml]
source: { hlsl: sample-position.hlsl, glsl: sample-position.glsl }
requires: [standardSampleLocations]
images:
  color: { format: rg16_float, size: [2, 1], samples: 4 }
targets: [color]
expect:
  color: exact
