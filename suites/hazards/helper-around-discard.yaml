about: HelperInvocation changes at a discard, so it is loaded again afterwards.
proves: [HelperInvocation/pixel/in]
include: [../_shared/triangle.yaml]
source: { hlsl: helper-around-discard.hlsl, glsl: helper-around-discard.glsl }
vulkan: "1.3"
compiler_needs: [inline-builtins]
images:
  color: { format: rgba32_float, size: [2, 2] }
targets: [color]
expect:
  color: { absolute: 1e-5 }
