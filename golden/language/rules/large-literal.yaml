golden_version: 1
derivation: >-
  DXC's rule before HLSL 202x. Beside an `int`, a literal becomes one. DXC gives the third and fourth only where the
  condition is a constant.
results:
  seen: [31, 1, 2147483647, 1, -3, 1, 0, 1]
