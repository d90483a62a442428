about: The intrinsics on bits take 64-bit integers.
include: [../_operands.yaml]
compiler_needs: [hlslc-rules]
shaders:
  compute: { hlsl: wide-bits.hlsl }
buffers:
  seen: { count: 4 }
