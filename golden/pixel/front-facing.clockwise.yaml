golden_version: 1
derivation: >-
  The triangle of pixel 0 has a negative area, so it is clockwise, which is the front.
results:
  color: [[1, 0]]
