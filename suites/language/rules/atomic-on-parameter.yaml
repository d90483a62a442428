about: A parameter that reaches an atomic is the caller's memory.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: atomic-on-parameter.hlsl }
compiler_needs: [atomics-on-parameters, dxc-language]
buffers:
  seen: { count: 2 }
