about: Each kind of buffer and constant is bound by its name, and laid out as its module says.
shaders:
  compute: { hlsl: buffers.hlsl, glsl: buffers.glsl, specialization: { Scale: 3 } }
axes:
  layout:
    default: {}
    dx: { flags: [-fvk-use-dx-layout], vulkan: "1.2", requires: [scalarBlockLayout] }
    scalar: { flags: [-fvk-use-scalar-layout], vulkan: "1.2", requires: [scalarBlockLayout] }
buffers:
  Settings: { data: { bias: 0.5, turn: [[1, 2, 3], [4, 5, 6]], steps: [10, 20] } }
  items: { data: [{ id: -7, at: [1, 2, 3] }, { id: 8, at: [-4, 0.5, 1e30] }] }
  colors: { format: rgba8_unorm, data: [[0, 255, 0, 255]] }
  low: { data: [5] }
  high: { count: 2, fill: 600 }
  copied: { count: 3 }
  sums: { format: r32_float, count: 4 }
bind: { pair: [low, high] }
push_constants: { offset: 100 }
dispatch: { groups: [1, 1, 1] }
expect:
  copied: exact
  sums: { ulp: 1 }
