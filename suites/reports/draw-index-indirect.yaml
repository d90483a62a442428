about: DrawIndex counts the records of an indirect draw, and takes no vertex attribute.
proves: [DrawIndex/vertex/in]
include: [_vertex-and-pixel.yaml]
source: { hlsl: draw-index-indirect.hlsl, glsl: draw-index-indirect.glsl }
indirect: true
compiler_needs: [builtin-attribute, dxc-draw-ids]
draw: [{ vertices: 3, first_vertex: 6 }, { vertices: 3 }, { vertices: 3, first_vertex: 3 }]
images:
  color: { format: r32_uint, size: [3, 1], clear: 999 }
expect:
  color: exact
