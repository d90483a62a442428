golden_version: 1
derivation: >-
  7 * 0.5 is 3.5 as a float, which truncates to 3.
results:
  seen: [3]
