about: A `precise` position is invariant, and still places its vertex.
proves: [Invariant/vertex]
include: [../_shared/shapes.yaml]
source: { hlsl: invariant.hlsl, glsl: invariant.glsl }
shaders: { vertex: {}, pixel: {} }
compiler_needs: [hlslc-rules]
draw: { vertices: 3 }
images:
  color: { format: r32_uint, size: [2, 1], clear: 0 }
targets: [color]
expect:
  color: exact
