about: Clip distances are packed in the order of their semantic indices.
proves: [ClipDistance/vertex/out, CullDistance/vertex/out, ClipDistance/pixel/in]
include: [_vertex-and-pixel.yaml]
source: { hlsl: clip-cull-packing.hlsl, glsl: clip-cull-packing.glsl }
compiler_needs: [vector-distances]
draw: { vertices: 3, instances: 2 }
images:
  color: { format: rgba32_float, size: [4, 1], clear: -1 }
expect:
  color: { absolute: [1e-4, 1e-4, 1e-4, 1e-2] }
