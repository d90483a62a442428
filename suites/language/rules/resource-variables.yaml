about: A resource keeps its identity through assignments and arrays.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: resource-variables.hlsl }
buffers:
  seen: { count: 4 }
  first: { data: [10, 11] }
  second: { data: [20, 21] }
