about: A geometry shader gets every vertex of its kind of primitive.
source: { hlsl: geometry-input.hlsl, glsl: geometry-input.glsl }
shaders: { vertex: {}, geometry: {} }
axes:
  takes:
    points:
      own_golden: true
      topology: points
      proves: [InputPoints/geometry]
    lines:
      own_golden: true
      topology: lines
      proves: [InputLines/geometry]
    triangles:
      own_golden: true
      topology: triangles
      proves: [Triangles/geometry]
    lines-adjacent:
      own_golden: true
      topology: lines_with_adjacency
      proves: [InputLinesAdjacency/geometry]
    triangles-adjacent:
      own_golden: true
      topology: triangles_with_adjacency
      proves: [InputTrianglesAdjacency/geometry]
draw: { vertices: 12 }
buffers:
  seen: { count: 12 }
expect:
  seen: exact
