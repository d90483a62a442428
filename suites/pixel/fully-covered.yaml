about: Under conservative rasterisation, FullyCoveredEXT tells whole pixels from those that are only touched.
proves: [FullyCoveredEXT/pixel/in]
include: [../_shared/triangle.yaml]
source: { hlsl: fully-covered.hlsl, glsl: fully-covered.glsl }
axes:
  form:
    semantic: {}
    ext: { compiler_needs: [inline-builtins] }
requires: [fullyCoveredFragmentShaderInputVariable]
defines: { PARTIAL: 1 }
conservative: overestimate
images:
  color: { format: r32_uint, size: [3, 1] }
targets: [color]
expect:
  color: exact
