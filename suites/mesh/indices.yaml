about: The index arrays choose each primitive's vertices, in order.
proves: [OutputVertices/mesh, OutputPrimitivesEXT/mesh]
include: [../_shared/shapes.yaml]
source: { hlsl: indices.hlsl, glsl: indices.glsl }
shaders: { mesh: {}, pixel: {} }
axes:
  topology:
    points:
      own_golden: true
      proves: [PrimitivePointIndicesEXT/mesh/out, OutputPoints/mesh]
      compiler_needs: [point-meshes, builtin-attribute]
    lines: { own_golden: true, proves: [PrimitiveLineIndicesEXT/mesh/out, OutputLinesEXT/mesh] }
    triangles:
      own_golden: true
      proves: [PrimitiveTriangleIndicesEXT/mesh/out, OutputTrianglesEXT/mesh]
  form:
    semantic: {}
    ext: { compiler_needs: [inline-builtins, optional-indices] }
draw: { groups: [1, 1, 1] }
images:
  color: { format: r32_uint, size: [2, 3], clear: 0 }
targets: [color]
expect:
  color: exact
