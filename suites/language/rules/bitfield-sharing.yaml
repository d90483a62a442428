about: Bitfields whose types have one size share a word, whatever their signs, and may be `bool`.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: bitfield-sharing.hlsl }
compiler_needs: [dxc-language]
buffers:
  seen: { count: 7 }
