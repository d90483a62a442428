no_twin: It checks rules of HLSL itself.
axes:
  operands:
    loaded: { buffers: { numbers: { data: [0, 1, 2, 3, 4, 5, 6, 7] } } }
    constant: { defines: { CONSTANT: 1 } }
buffers:
  seen: { count: 1 }
dispatch: { groups: [1, 1, 1] }
expect:
  seen: exact
