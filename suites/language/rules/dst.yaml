about: The intrinsic `dst` makes a distance vector.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: dst.hlsl }
buffers:
  seen: { count: 1 }
