about: A bitfield keeps the low bits of what it is given, and extends its sign.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: bitfields.hlsl }
buffers:
  seen: { count: 3 }
