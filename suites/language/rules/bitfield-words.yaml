about: A cast from a struct of bitfields to another struct or an array moves whole words.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: bitfield-words.hlsl }
compiler_needs: [dxc-language]
buffers:
  seen: { count: 2 }
