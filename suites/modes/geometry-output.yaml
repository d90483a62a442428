about: A geometry shader's vertices make strips of its kind of primitive, up to its greatest count.
proves: [OutputVertices/geometry]
include: [../_shared/shapes.yaml]
source: { hlsl: geometry-output.hlsl, glsl: geometry-output.glsl }
shaders: { vertex: {}, geometry: {}, pixel: {} }
axes:
  makes:
    lines: { proves: [OutputLineStrip/geometry] }
    triangles: { proves: [OutputTriangleStrip/geometry] }
topology: points
draw: { vertices: 1 }
images:
  color: { format: r32_uint, size: [2, 3], clear: 0 }
targets: [color]
expect:
  color: exact
