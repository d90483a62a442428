golden_version: 1
derivation: >-
  -12 is -0.75 * 2^4, and the two results must give the argument back.
results:
  seen: [-0.75, 4]
