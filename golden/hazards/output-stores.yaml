golden_version: 1
derivation: >-
  On each path the last value stored for pixel x is (x + 1) / 8.
results:
  depth: [[0.125, 0.25, 0.375, 0.5]]
