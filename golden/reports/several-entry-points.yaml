golden_version: 1
derivation: >-
  Pixel x is 40 + x from one entry point, and twice that from the other. See the header of several-entry-points.hlsl.
results:
  left: [[40, 41]]
  right: [[80, 82]]
