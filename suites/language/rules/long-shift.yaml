about: A shift uses its count's low five bits.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: long-shift.hlsl }
buffers:
  seen: { count: 2 }
