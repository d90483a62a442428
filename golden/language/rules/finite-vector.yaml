golden_version: 1
derivation: >-
  Both numbers are finite.
results:
  seen: [[1, 1]]
