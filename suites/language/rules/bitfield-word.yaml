about: A cast between a scalar and a struct of bitfields moves the whole word.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: bitfield-word.hlsl }
compiler_needs: [dxc-language]
buffers:
  seen: { count: 5 }
