about: SV_Coverage is element 0 of the SampleMask arrays.
proves: [SampleMask/pixel/in, SampleMask/pixel/out]
include: [_vertex-and-pixel.yaml]
source: { hlsl: coverage-is-an-array.hlsl, glsl: coverage-is-an-array.glsl }
viewports: [{ rect: [0, 0, 8, 8] }]
images:
  color: { format: rgba8_unorm, size: [1, 1], samples: 4, clear: 0 }
expect:
  color: exact
