about: The barycentric weights follow the triangle's vertex order, with and without perspective correction.
proves: [BaryCoordKHR/pixel/in, BaryCoordNoPerspKHR/pixel/in]
include: [../_shared/triangle.yaml]
source: { hlsl: barycentrics.hlsl, glsl: barycentrics.glsl }
axes:
  form:
    semantic: {}
    ext: { compiler_needs: [inline-builtins] }
shader_model: "6.1"
defines: { PERSPECTIVE: 1 }
images:
  corrected: { format: rgba32_float, size: [2, 1] }
  on_screen: { format: rgba32_float, size: [2, 1] }
targets: [corrected, on_screen]
expect:
  corrected: { absolute: 1e-3 }
  on_screen: { absolute: 1e-3 }
