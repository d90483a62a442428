about: An initialiser list and a cast both flatten their parts.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: flattened-initialiser.hlsl }
compiler_needs: [dxc-language]
buffers:
  seen: { count: 1 }
