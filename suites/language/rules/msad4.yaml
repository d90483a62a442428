about: The intrinsic `msad4` sums the differences of bytes, at each of four offsets.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: msad4.hlsl }
buffers:
  seen: { count: 1 }
