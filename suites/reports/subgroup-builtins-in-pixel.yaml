about: Builtins that an intrinsic brings in are Flat, and share a variable with a declared one.
proves: [SubgroupSize/pixel/in, SubgroupLocalInvocationId/pixel/in]
include: [_vertex-and-pixel.yaml]
source: { hlsl: subgroup-builtins-in-pixel.hlsl, glsl: subgroup-builtins-in-pixel.glsl }
vulkan: "1.1"
compiler_needs: [inline-builtins]
images:
  color: { format: rgba32_uint, size: [4, 4], clear: 999 }
expect:
  color: exact
