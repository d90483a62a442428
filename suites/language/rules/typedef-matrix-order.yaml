about: An alias of a matrix keeps the order that a pragma gave it.
include: [../_operands.yaml]
shaders:
  compute: { hlsl: typedef-matrix-order.hlsl }
compiler_needs: [dxc-language]
buffers:
  seen: { count: 2 }
  both: { format: r32_float, data: [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0] }
