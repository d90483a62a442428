about: A resource keeps its identity through structs, arrays, calls and assignments, and byte addresses are scalar-packed.
include: [_operands.yaml]
shaders:
  compute: { hlsl: handles.hlsl }
buffers:
  first: { data: [10, 11] }
  second: { data: [20, 21] }
  bytes: { data: [1, 2, 3, 4, 5, 6, 7, 8] }
