about: Arguments are copied out from left to right.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: copy-out-order.hlsl }
buffers:
  seen: { count: 1 }
