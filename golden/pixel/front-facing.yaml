golden_version: 1
derivation: >-
  By the specification's formula the triangle of pixel 0 has the area -1/2, and that of pixel 1 has +1/2. A positive
  area is counter-clockwise, which is the front.
results:
  color: [[0, 1]]
