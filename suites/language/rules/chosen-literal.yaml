about: A choice between large literals has one value, whether or not its condition is a constant.
include: [../_operands.yaml]
compiler_needs: [hlslc-rules]
shaders:
  compute: { hlsl: chosen-literal.hlsl }
buffers:
  seen: { count: 3 }
