about: The intrinsic `isfinite` takes a vector.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: finite-vector.hlsl }
buffers:
  seen: { count: 1 }
