about: An element of a swizzle can be assigned.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: indexed-swizzle.hlsl }
compiler_needs: [hlslc-rules]
buffers:
  seen: { count: 1 }
