golden_version: 1
derivation: >-
  FragCoord is the centre, z / w and 1 / w, for z = 2 and w = 4. See the header of position-w-in-pixel.hlsl.
results:
  color: [[[0.5, 0.5, 0.5, 0.25], [1.5, 0.5, 0.5, 0.25]]]
