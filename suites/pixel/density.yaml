about: Under a density map, FragSizeEXT is the step between fragments, and each has one invocation.
proves: [FragSizeEXT/pixel/in, FragInvocationCountEXT/pixel/in]
include: [../_shared/triangle.yaml]
source: { hlsl: density.hlsl, glsl: density.glsl }
compiler_needs: [inline-builtins]
images:
  color: { format: rgba32_float, size: [8, 8] }
  density: { format: rg8_unorm, size: [1, 1], clear: [127, 63] }
targets: [color]
density_map: density
expect:
  color: { absolute: 1e-3 }
