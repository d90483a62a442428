about: FragCoord is the pixel's centre, its depth, and 1 / w.
proves: [FragCoord/pixel/in, OriginUpperLeft/pixel]
include: [../_shared/triangle.yaml]
source: { hlsl: frag-coord.hlsl, glsl: frag-coord.glsl }
axes:
  form:
    semantic: {}
    ext: { compiler_needs: [inline-builtins] }
defines: { PERSPECTIVE: 1 }
images:
  color: { format: rgba32_float, size: [2, 2] }
targets: [color]
expect:
  color: { absolute: [0, 0, 1e-4] }
