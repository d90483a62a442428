about: An input, or a part of one, can be passed to a function, which changes only its own copy.
proves: [FragCoord/pixel/in, SampleMask/pixel/in]
include: [../_shared/triangle.yaml]
source: { hlsl: input-arguments.hlsl, glsl: input-arguments.glsl }
axes:
  form:
    semantic: {}
    ext: { compiler_needs: [inline-builtins] }
defines: { DEPTH: 0.75 }
images:
  color: { format: rgba32_float, size: [3, 1] }
targets: [color]
expect:
  color: { absolute: 2e-3 }
