about: Every way to declare an input reads the same variable, whose value is the invocation's own.
proves: [GlobalInvocationId/compute/in]
shaders:
  compute: { hlsl: input.hlsl, glsl: input.glsl }
axes:
  form: [static, extern, thread-local, function, constant-expression, semantic, all-at-once]
buffers:
  seen: { count: 12 }
dispatch: { groups: [1, 1, 2] }
expect:
  seen: exact
