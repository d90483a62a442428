about: The specular term of `lit` is a power.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: lit.hlsl }
buffers:
  seen: { count: 1 }
expect:
  seen: { absolute: 1e-5 }
