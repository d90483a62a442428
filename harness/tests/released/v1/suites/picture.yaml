version: 1
about: An indexed triangle covers the target, and paints it with a texel and its own position.
source: { hlsl: picture.hlsl, glsl: picture.glsl }
shaders: { vertex: {}, pixel: {} }
axes:
  index: { short: { index_bits: 16 }, long: { index_bits: 32 } }
images:
  tint: { format: rgba8_unorm, size: [1, 1], clear: [0, 0, 200, 255], sampler: nearest }
  color: { format: rgba8_unorm, size: [16, 16] }
  depth: { format: d32_float, size: [16, 16] }
samplers:
  nearest: { filter: nearest, address: repeat }
attributes:
  - { format: rg32_float, data: [[-1, -1], [3, -1], [-1, 3]] }
indices: [0, 1, 2]
draw: { vertices: 3 }
targets: [color]
depth_stencil: { image: depth, test: less }
expect:
  color: exact
