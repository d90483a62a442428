about: Values in a byte-address buffer are scalar-packed, and matrices column-major.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: byte-address-layout.hlsl }
compiler_needs: [dxc-language]
buffers:
  seen: { count: 2 }
  bytes: { data: [1, 2, 3, 4, 5, 6, 7, 8] }
