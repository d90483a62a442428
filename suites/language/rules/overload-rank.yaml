about: Overloads are ranked by the steps to and from the type that the two have in common.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: overload-rank.hlsl }
compiler_needs: [dxc-language]
buffers:
  seen: { count: 6 }
