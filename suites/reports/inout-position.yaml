about: An inout parameter is one input and one output, copied back on an early return too.
proves: [Position/vertex/out]
include: [_vertex-and-pixel.yaml]
source: { hlsl: inout-position.hlsl, glsl: inout-position.glsl }
attributes:
  - { format: rgba32_float, data: [[0, 0, 0, 1], [1, 0, 0, 1], [0, 1, 0, 1]] }
  - { format: rg32_sint, data: [[3, 5], [3, 5], [3, 5]] }
compiler_needs: [dxc-language]
images:
  color: { format: rg32_sint, size: [2, 2], clear: 999 }
expect:
  color: exact
