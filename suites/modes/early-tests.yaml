about: Early tests keep a hidden fragment from the shader, and write the depth before a discard.
include: [../_shared/triangle.yaml]
source: { hlsl: early-tests.hlsl, glsl: early-tests.glsl }
axes:
  tests:
    early: { own_golden: true, proves: [EarlyFragmentTests/pixel] }
    late: { own_golden: true }
defines: { DEPTH: 0.5 }
buffers:
  seen: { count: 2 }
images:
  depth: { format: d32_float, size: [2, 1], data: [[0.25, 0.75]] }
depth_stencil: { image: depth, test: less }
expect:
  seen: exact
  depth: { absolute: 1e-3 }
