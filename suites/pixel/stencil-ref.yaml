about: FragStencilRefEXT replaces the pipeline's stencil reference.
proves: [FragStencilRefEXT/pixel/out, StencilRefReplacingEXT/pixel]
include: [../_shared/triangle.yaml]
source: { hlsl: stencil-ref.hlsl, glsl: stencil-ref.glsl }
axes:
  form:
    semantic: {}
    ext: { compiler_needs: [inline-builtins, inline-spirv] }
images:
  depth: { format: d32_float_s8_uint, size: [4, 1] }
depth_stencil: { image: depth, stencil: { reference: 7, pass: replace } }
expect:
  depth.stencil: exact
