about: The mantissa of `frexp` keeps its sign.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: negative-frexp.hlsl }
compiler_needs: [float-exponents]
buffers:
  seen: { count: 2 }
