golden_version: 1
derivation: >-
  The four scalars keep their order.
results:
  seen: [[1, 4, 9, 7]]
