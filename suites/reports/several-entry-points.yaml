about: Each entry point of one module has its own interface and its own locations.
source: { hlsl: several-entry-points.hlsl, glsl: several-entry-points.glsl, library: true }
shader_model: "6.6"
shaders:
  vertex: { entry: VSMain }
draw: { vertices: 3 }
images:
  left: { format: r32_uint, size: [2, 1], clear: 999 }
  right: { format: r32_uint, size: [2, 1], clear: 999 }
passes:
  - { targets: [left], shaders: { left: { stage: pixel, entry: PSLeft } } }
  - { targets: [right], shaders: { right: { stage: pixel, entry: PSRight } } }
expect:
  left: exact
  right: exact
