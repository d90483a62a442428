about: A later pass tests the stencil that an earlier one wrote, and culled faces write none.
include: [../_shared/shapes.yaml]
source: { hlsl: ../pixel/front-facing.hlsl, glsl: ../pixel/front-facing.glsl }
shaders: { vertex: {} }
draw: { vertices: 3, instances: 3 }
images:
  color: { format: r32_uint, size: [4, 1] }
  depth: { format: d32_float_s8_uint, size: [4, 1], clear_stencil: 2 }
passes:
  - cull: back
    draw: { vertices: 3, instances: 2 }
    depth_stencil: { image: depth, write: false, stencil: { reference: 5 } }
  - shaders: { pixel: {} }
    targets: [color]
    depth_stencil: { image: depth, stencil: { test: equal, reference: 5, pass: increment, fail: decrement } }
expect:
  color: exact
  depth: exact
  depth.stencil: exact
