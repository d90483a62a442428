about: Conversions, matrices, bitfields, inheritance, templates and overloads follow HLSL 2021.
include: [_operands.yaml]
shaders:
  compute: { hlsl: types.hlsl }
