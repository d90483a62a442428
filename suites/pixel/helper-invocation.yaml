about: HelperInvocation is true in the uncovered pixels of a quad, which show it through derivatives.
include: [../_shared/triangle.yaml]
source: { hlsl: helper-invocation.hlsl, glsl: helper-invocation.glsl }
axes:
  form:
    intrinsic: { shader_model: "6.6" } # may compile to OpIsHelperInvocationEXT, so it claims no builtin
    attribute: { proves: [HelperInvocation/pixel/in], compiler_needs: [builtin-attribute] }
    ext: { proves: [HelperInvocation/pixel/in], compiler_needs: [inline-builtins] }
defines: { ONE_PIXEL: 1 }
images:
  color: { format: rgba32_float, size: [2, 2] }
targets: [color]
expect:
  color: { absolute: 1e-5 }
