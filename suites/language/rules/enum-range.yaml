about: An enum with no stated type holds all of its values, also as a bitfield.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: enum-range.hlsl }
compiler_needs: [dxc-language]
buffers:
  seen: { count: 4 }
