golden_version: 1
derivation: >-
  Element 1 of wzx is z.
results:
  seen: [[0, 0, 9, 0]]
