about: Every way to declare an output writes the same variable.
proves: [FragDepth/pixel/out]
include: [../_shared/triangle.yaml]
source: { hlsl: output.hlsl, glsl: output.glsl }
axes:
  form: [static, extern, thread-local, function, constant-expression, semantic, all-at-once]
images:
  depth: { format: d32_float, size: [4, 1] }
depth_stencil: { image: depth }
expect:
  depth: exact
