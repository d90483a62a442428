golden_version: 1
derivation: DXC's rule before HLSL 202x. Beside an `int`, a literal becomes one.
results:
  seen: [31, -3, 1, 0, 1]
