about: With `row_major` between their angle brackets, `Load` and `Store` take a matrix by rows.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: byte-address-order.hlsl }
compiler_needs: [dxc-language]
buffers:
  seen: { count: 4 }
  raw: { data: [0, 1, 2, 3] }
