about: Of overloads that rank the same, the nearer type wins.
include: [../_operands.yaml]
compiler_needs: [hlslc-rules]
shaders:
  compute: { hlsl: overload-ties.hlsl }
buffers:
  seen: { count: 2 }
