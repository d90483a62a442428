about: Reading SampleId shades each sample apart, and tells which one it is.
proves: [SampleId/pixel/in]
include: [../_shared/triangle.yaml]
source: { hlsl: sample-id.hlsl, glsl: sample-id.glsl }
axes:
  form:
    semantic: {}
    ext: { compiler_needs: [inline-builtins] }
images:
  color: { format: rg16_float, size: [1, 1], samples: 4 }
targets: [color]
expect:
  color: exact
