about: A class may implement an `interface`.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: interface.hlsl }
buffers:
  seen: { count: 1 }
