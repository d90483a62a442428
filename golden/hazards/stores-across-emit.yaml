golden_version: 1
derivation: >-
  The triangle over pixel x goes to layer 2 - x. Its corners have the depths 0, 1/4 and 1/2, and at the centre the
  weights 1/4, 1/4 and 1/2.
results:
  color: [poison, [[poison, 0.3125]], [[0.3125, poison]]]
