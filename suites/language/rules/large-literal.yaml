about: Literals are 64 bits wide among themselves, so one from 2^31 up is positive.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: large-literal.hlsl }
compiler_needs: [dxc-language]
buffers:
  seen: { count: 5 }
