golden_version: 1
derivation: >-
  The condition is false, so the second struct is chosen.
results:
  seen: [3, 4]
