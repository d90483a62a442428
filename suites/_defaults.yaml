# Every case runs at both of the compiler's levels, against the same golden.
axes:
  opt:
    default: {}
    O0: { flags: [-O0] }
