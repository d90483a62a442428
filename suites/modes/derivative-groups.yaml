about: A compute shader's quads are squares of the workgroup or, if it has one row, runs of four.
source: { hlsl: derivative-groups.hlsl, glsl: derivative-groups.glsl }
shaders: { compute: {} }
shader_model: "6.6"
vulkan: "1.1"
axes:
  group:
    quads: { own_golden: true, proves: [DerivativeGroupQuadsKHR/compute] }
    linear:
      own_golden: true
      proves: [DerivativeGroupLinearKHR/compute]
      compiler_needs: [linear-derivatives]
dispatch: {}
buffers:
  seen: { count: 8 }
expect:
  seen: { absolute: 1e-3 }
