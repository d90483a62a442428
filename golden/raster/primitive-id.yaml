golden_version: 1
derivation: >-
  With no geometry or mesh shader, PrimitiveId is the index in the draw of the triangle, or of its patch.
results:
  color: [[[10, 0], [11, 1], [12, 2], [13, 3]]]
