about: One builtin number can be both an input and an output.
proves: [SampleMask/pixel/in, SampleMask/pixel/out]
include: [_vertex-and-pixel.yaml]
source: { hlsl: ext-builtin-in-and-out.hlsl, glsl: ext-builtin-in-and-out.glsl }
viewports: [{ rect: [0, 0, 8, 8] }]
compiler_needs: [inline-builtins]
images:
  color: { format: rgba8_unorm, size: [1, 1], samples: 4, clear: 0 }
expect:
  color: exact
