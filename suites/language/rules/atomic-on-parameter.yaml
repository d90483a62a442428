about: A parameter that reaches an atomic is the caller's memory, as in DXC's SPIR-V.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: atomic-on-parameter.hlsl }
buffers:
  seen: { count: 2 }
