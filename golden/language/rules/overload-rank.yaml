golden_version: 1
derivation: >-
  DXC's ranking. A cast is worse than a change of sign, that than a promotion, and that than a splat. A first step is
  worse than a second of its kind.
results:
  seen: [1, 2, 2, 1, 2, 2]
