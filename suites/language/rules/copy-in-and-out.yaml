about: An `inout` or `out` argument is copied, whatever its storage.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: copy-in-and-out.hlsl }
buffers:
  seen: { count: 4 }
