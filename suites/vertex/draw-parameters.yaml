about: BaseVertex, BaseInstance and DrawIndex come from the record of a multi-draw.
proves: [BaseVertex/vertex/in, BaseInstance/vertex/in, DrawIndex/vertex/in]
shaders:
  vertex: { hlsl: draw-parameters.hlsl, glsl: draw-parameters.glsl }
axes:
  draw: # each record draws one line twice: vertices 1 and 2, then 3 and 4, then 5 and 6
    default:
      draw:
        - { vertices: 2, instances: 2, first_vertex: 1, first_instance: 6 }
        - { vertices: 2, instances: 2, first_vertex: 3, first_instance: 2 }
        - { vertices: 2, instances: 2, first_vertex: 5, first_instance: 4 }
    indexed:
      own_golden: true
      indices: [4, 5, 0, 1]
      draw:
        - { vertices: 2, instances: 2, first_index: 0, vertex_offset: -3, first_instance: 6 }
        - { vertices: 2, instances: 2, first_index: 0, vertex_offset: -1, first_instance: 2 }
        - { vertices: 2, instances: 2, first_index: 2, vertex_offset: 5, first_instance: 4 }
  form:
    semantic: { shader_model: "6.8", compiler_needs: [start-locations, builtin-attribute] }
    attribute: { compiler_needs: [builtin-attribute] }
    ext: { compiler_needs: [inline-builtins] }
indirect: true
topology: lines
attributes: # their sum is the invocation's slot
  - { format: r32_uint, data: [0, 0, 1, 4, 5, 8, 9] }
  - { format: r32_uint, per_instance: true, data: [0, 2, 0, 2, 0, 2, 0, 2] }
buffers:
  seen: { count: 12 }
expect:
  seen: exact
