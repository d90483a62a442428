about: The tessellator's winding decides which way its triangles face.
include: [../_shared/shapes.yaml]
source: { hlsl: winding.hlsl, glsl: winding.glsl }
shaders: { vertex: {}, hull: {}, domain: {}, pixel: {} }
axes:
  order:
    cw: { own_golden: true, proves: [VertexOrderCw/hull] }
    ccw: { own_golden: true, proves: [VertexOrderCcw/hull] }
  domain: [triangles, quads]
topology: { patches: 1 }
draw: { vertices: 1 }
images:
  color: { format: r32_uint, size: [1, 1] }
targets: [color]
expect:
  color: exact
