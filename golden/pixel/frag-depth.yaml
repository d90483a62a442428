golden_version: 1
derivation: >-
  Pixel x writes the depth 1/4 + x/8. That of pixel 3 is not less than the cleared 0.5625, so it fails the test.
results:
  color: [[1, 1, 1, poison]]
  depth: [[0.25, 0.375, 0.5, 0.5625]]
