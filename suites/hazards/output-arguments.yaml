about: An output, or a part of one, can be an `in`, `out` or `inout` argument, which is copied in and copied back.
proves: [Position/vertex/out, ClipDistance/vertex/out]
include: [../_shared/shapes.yaml]
source: { hlsl: output-arguments.hlsl, glsl: output-arguments.glsl }
shaders: { vertex: {}, pixel: {} }
compiler_needs: [inline-builtins]
draw: { vertices: 3 }
images:
  color: { format: rgba32_float, size: [2, 1] }
targets: [color]
expect:
  color: { absolute: 1e-3 }
