about: SV_VertexID includes the vertex offset, unless a flag asks for the value of Direct3D.
proves: [VertexIndex/vertex/in, BaseVertex/vertex/in]
include: [_vertex-and-pixel.yaml]
source: { hlsl: vertex-id-base-vertex.hlsl, glsl: vertex-id-base-vertex.glsl }
compiler_needs: [start-locations]
axes:
  flag:
    off: { compiler_needs: [dxc-draw-ids] }
    on:
      own_golden: true
      flags: [-fvk-support-nonzero-base-vertex]
      compiler_needs: [base-vertex-flag]
shader_model: "6.8"
indices: [0, 1, 2]
draw: { vertex_offset: 6 }
images:
  color: { format: rg32_uint, size: [1, 1], clear: 999 }
expect:
  color: exact
