golden_version: 1
derivation: >-
  PointCoord is 1/2 + (pixel centre - point centre) / size, for a point of size 2 at (2, 1).
results:
  color:
    - [poison, [0.25, 0.25], [0.75, 0.25]]
    - [poison, [0.25, 0.75], [0.75, 0.75]]
