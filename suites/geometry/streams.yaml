about: Only the first of a geometry shader's streams reaches the rasteriser.
proves: [Stream/geometry]
include: [../_shared/shapes.yaml]
source: { hlsl: streams.hlsl, glsl: streams.glsl }
shaders: { vertex: {}, geometry: {}, pixel: {} }
compiler_needs: [builtin-attribute]
topology: points
draw: { vertices: 1 }
images:
  color: { format: r32_uint, size: [3, 1] }
targets: [color]
expect:
  color: exact
