about: An input looks like a constant with no initialiser, yet nothing may be folded through it.
proves: [LocalInvocationIndex/compute/in]
shaders:
  compute: { hlsl: input-is-not-a-constant.hlsl, glsl: input-is-not-a-constant.glsl }
compiler_needs: [inline-builtins]
buffers:
  seen: { count: 4 }
dispatch: { groups: [1, 1, 1] }
expect:
  seen: exact
