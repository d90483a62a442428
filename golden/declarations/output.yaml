golden_version: 1
derivation: >-
  The depth of the pixel whose centre is at x is x/8 + 1/4. The triangle's own depth is 0.
results:
  depth: [[0.3125, 0.4375, 0.5625, 0.6875]]
