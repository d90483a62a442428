about: VertexIndex includes firstVertex, or is the index value plus vertexOffset.
proves: [VertexIndex/vertex/in]
shaders:
  vertex: { hlsl: vertex-index.hlsl, glsl: vertex-index.glsl }
axes:
  draw:
    direct: { draw: { vertices: 3, first_vertex: 2, first_instance: 7 } }
    indirect: { indirect: true, draw: { vertices: 3, first_vertex: 2 } }
    indexed: { indices: [0, 5, 3, 4], index_bits: 16, draw: { first_index: 1, vertex_offset: -1 } }
  form:
    semantic: { compiler_needs: [dxc-draw-ids] }
    ext: { compiler_needs: [inline-builtins] }
attributes:
  - { format: r32_uint, data: [3, 3, 2, 0, 1, 3] } # each vertex's slot
buffers:
  seen: { count: 4 }
expect:
  seen: exact
