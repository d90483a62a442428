about: PointCoord runs from 0 to 1 across a point, from its upper left.
proves: [PointCoord/pixel/in]
include: [../_shared/shapes.yaml]
source: { hlsl: point-coord.hlsl, glsl: point-coord.glsl }
shaders: { vertex: {}, pixel: {} }
requires: [largePoints]
defines: { SIZE: 2.0 }
compiler_needs: [inline-builtins, builtin-attribute]
topology: points
draw: { vertices: 1 }
images:
  color: { format: rg32_float, size: [3, 2] }
targets: [color]
expect:
  color: { absolute: 1e-3 }
