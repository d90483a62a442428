about: Every way to declare an input reads the same variable, whose value is the invocation's own.
proves: [GlobalInvocationId/compute/in]
shaders:
  compute: { hlsl: input.hlsl, glsl: input.glsl }
axes:
  form:
    static: { compiler_needs: [inline-builtins] }
    extern: { compiler_needs: [extern-builtins] }
    thread-local: { compiler_needs: [extern-builtins] }
    function: { compiler_needs: [builtin-functions] }
    constant-expression: { compiler_needs: [inline-builtins] }
    semantic: {}
    all-at-once: { compiler_needs: [inline-builtins, builtin-functions] }
buffers:
  seen: { count: 12 }
dispatch: { groups: [1, 1, 2] }
expect:
  seen: exact
