golden_version: 1
derivation: >-
  The default step raises the second value from 2 to 4, and the operator adds the extras.
results:
  seen: [24, 4, 30]
