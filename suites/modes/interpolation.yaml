about: A varying is flat, linear on the screen, or corrected for perspective.
proves: [Flat/pixel, NoPerspective/pixel]
include: [../_shared/shapes.yaml]
source: { hlsl: interpolation.hlsl, glsl: interpolation.glsl }
shaders: { vertex: {}, pixel: {} }
draw: { vertices: 3 }
images:
  color: { format: rgba32_float, size: [2, 1] }
targets: [color]
expect:
  color: { absolute: 1e-2 }
