golden_version: 1
derivation: >-
  The first vertex provokes, and has index 0 plus the offset 6. See the header of vertex-id-base-vertex.hlsl.
results:
  color: [[[6, 6]]]
