about: Textures, samplers and storage images are bound by name, and a pass sees what the one before it wrote.
include: [../_shared/shapes.yaml]
source: { hlsl: images.hlsl, glsl: images.glsl }
images:
  ramp: { format: r32_float, size: [2, 2], data: [[1, 2], [3, 4]], mips: [[[9]]] }
  sky: { format: r8_unorm, size: [1, 1], kind: cube, data: [[[0]], [[51]], [[102]], [[153]], [[204]], [[255]]], sampler: nearest }
  volume: { format: r32_uint, size: [1, 1, 2], data: [[[5]], [[6]]] }
  scratch: { format: rgba32_float, size: [1, 1] }
  color: { format: rgba32_float, size: [1, 1] }
samplers:
  nearest: {}
  wrapping: { address: repeat }
bind: { earlier: [scratch], skySampler: [nearest] }
passes:
  - shaders: { compute: {} }
    dispatch: { groups: [1, 1, 1] }
  - shaders: { vertex: { hlsl: ../_shared/triangle.hlsl, glsl: ../_shared/triangle.glsl }, pixel: {} }
    defines: { DEPTH: 0.0 }
    draw: { vertices: 3 }
    targets: [color]
expect:
  color: { absolute: 1e-3 }
