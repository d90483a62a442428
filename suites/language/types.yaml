about: Arithmetic, conversions, matrices and swizzles follow HLSL 2021.
include: [_operands.yaml]
shaders:
  compute: { hlsl: types.hlsl }
