# One triangle for a pixel shader. It covers the target, unless the case defines another shape of triangle.hlsl.
include: [shapes.yaml]
shaders:
  vertex: { hlsl: triangle.hlsl, glsl: triangle.glsl }
  pixel: {}
defines: { DEPTH: 0.0 }
draw: { vertices: 3 }
