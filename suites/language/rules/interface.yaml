about: A class may implement an `interface`.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: interface.hlsl }
compiler_needs: [dxc-language]
buffers:
  seen: { count: 1 }
