golden_version: 1
derivation: >-
  Instance 0 goes to layer 2 and viewport 0, and instance 1 to layer 0 and viewport 1. See the header of
  layer-viewport-from-vertex.hlsl.
results:
  color:
    - [[999, [0, 1, 11, 0]]]
    - 999
    - [[[2, 0, 10, 0], 999]]
