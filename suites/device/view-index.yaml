about: Under multiview each stage sees the index of the view, which is also the layer that it draws to.
proves: [ViewIndex/pixel/in]
include: [../_shared/shapes.yaml]
source: { hlsl: view-index.hlsl, glsl: view-index.glsl }
shaders: { pixel: {} }
axes:
  pipeline:
    vertex:
      proves: [ViewIndex/vertex/in]
      shaders: { vertex: {} }
    mesh:
      proves: [ViewIndex/mesh/in]
      shaders: { mesh: {} }
      draw: { groups: [1, 1, 1] }
    geometry:
      own_golden: true
      proves: [ViewIndex/geometry/in]
      shaders: { vertex: {}, geometry: {} }
    tessellation:
      own_golden: true
      proves: [ViewIndex/hull/in, ViewIndex/domain/in]
      shaders: { vertex: {}, hull: {}, domain: {} }
      topology: { patches: 3 }
  form:
    semantic: {}
    ext: { compiler_needs: [inline-builtins] }
shader_model: "6.5"
view_mask: 0b1010
draw: { vertices: 3 }
images:
  color: { format: r32_uint, size: [1, 1], layers: 4 }
targets: [color]
expect:
  color: exact
