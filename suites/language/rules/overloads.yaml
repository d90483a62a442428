about: A call takes the overload of its argument's type, or else of its shape.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: overloads.hlsl }
buffers:
  seen: { count: 4 }
