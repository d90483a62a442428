about: A ray's hit group follows from the instance, the geometry and the trace's arguments, and its payload comes back.
compiler_needs: [shader-records]
source: { hlsl: binding-table.hlsl, glsl: binding-table.glsl }
shaders:
  raygen: {}
  plain: { stage: closesthit }
  doubling: { stage: closesthit }
  anyhit: {}
  miss: {}
  callable: {}
scenes:
  scene:
    models:
      pair: # over x = 0.25 and x = 1.25
        - { triangles: [[0, 0, 1], [1, 0, 1], [0, 1, 1]] }
        - { triangles: [[1, 0, 1], [2, 0, 1], [1, 1, 1]] }
    instances:
      - { model: pair, hit_group_offset: 2 }
      - { model: pair, flags: [force_not_opaque], transform: [[1, 0, 0, 2], [0, 1, 0, 0], [0, 0, 1, 0]] }
trace:
  size: [4, 1, 1]
  hit_groups:
    - { closesthit: plain, record: [10] }
    - { closesthit: plain, anyhit: anyhit, record: [11] }
    - { closesthit: doubling, record: [12] }
    - { closesthit: plain, anyhit: anyhit, record: [13] }
  records: { miss: [50], callable: [1000] }
buffers:
  seen: { count: 4 }
expect:
  seen: exact
