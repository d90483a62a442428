about: SamplePosition is the shaded sample's place in its pixel.
proves: [SamplePosition/pixel/in]
include: [../_shared/triangle.yaml]
source: { hlsl: sample-position.hlsl, glsl: sample-position.glsl }
compiler_needs: [inline-builtins]
axes:
  shape:
    default: {}
    point: # where PointCoord is defined, and differs
      shaders: { vertex: { hlsl: point-coord.hlsl, glsl: point-coord.glsl } }
      compiler_needs: [builtin-attribute]
      defines: { SIZE: 6.0 }
      requires: [largePoints]
      topology: points
      draw: { vertices: 1 }
requires: [standardSampleLocations]
images:
  color: { format: rg16_float, size: [2, 1], samples: 4 }
targets: [color]
expect:
  color: exact
