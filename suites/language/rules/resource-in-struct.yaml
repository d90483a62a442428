about: A resource keeps its identity through structs and calls.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: resource-in-struct.hlsl }
buffers:
  seen: { count: 1 }
  source: { data: [20, 21] }
