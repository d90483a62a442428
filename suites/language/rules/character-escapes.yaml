about: A character literal takes C's escapes.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: character-escapes.hlsl }
compiler_needs: [dxc-language]
buffers:
  seen: { count: 2 }
