golden_version: 1
derivation: >-
  DXC's rule, which is not C's. As an unsigned number, -5 is larger than any other here.
results:
  seen: [0, 0, 1, -5, 1]
