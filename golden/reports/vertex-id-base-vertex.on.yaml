golden_version: 1
derivation: >-
  With the flag the offset is left out of the vertex. See the header of vertex-id-base-vertex.hlsl.
results:
  color: [[[0, 6]]]
