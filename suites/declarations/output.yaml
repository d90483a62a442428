about: Every way to declare an output writes the same variable.
proves: [FragDepth/pixel/out]
include: [../_shared/triangle.yaml]
source: { hlsl: output.hlsl, glsl: output.glsl }
axes:
  form:
    static: { compiler_needs: [inline-builtins] }
    extern: { compiler_needs: [extern-builtins] }
    thread-local: { compiler_needs: [extern-builtins] }
    function: { compiler_needs: [builtin-functions] }
    constant-expression: { compiler_needs: [inline-builtins] }
    semantic: {}
    all-at-once: { compiler_needs: [inline-builtins, builtin-functions] }
images:
  depth: { format: d32_float, size: [4, 1] }
depth_stencil: { image: depth }
expect:
  depth: exact
