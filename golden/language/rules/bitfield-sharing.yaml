golden_version: 1
derivation: >-
  As in C. The first field takes the lowest bits.
results:
  seen: [8, 5, -2, 4, 1, 0, -3]
