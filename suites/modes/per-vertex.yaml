about: A pixel shader reads a varying at each vertex of its triangle.
proves: [PerVertexKHR/pixel]
include: [../_shared/shapes.yaml]
source: { hlsl: per-vertex.hlsl, glsl: per-vertex.glsl }
shaders: { vertex: {}, pixel: {} }
shader_model: "6.1"
draw: { vertices: 3 }
images:
  color: { format: rgba32_float, size: [1, 1] }
targets: [color]
expect:
  color: exact
