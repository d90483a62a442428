golden_version: 1
derivation: >-
  With the flag the last component is w itself. See the header of position-w-in-pixel.hlsl.
results:
  color: [[[0.5, 0.5, 0.5, 4], [1.5, 0.5, 0.5, 4]]]
