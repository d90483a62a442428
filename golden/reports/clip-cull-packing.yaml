golden_version: 1
derivation: >-
  The last distance is the clip-space x, so the left half is cut, and instance 1 is culled. See the header of
  clip-cull-packing.hlsl.
results:
  color: [[-1, -1, [2, 3, 5, 0.25], [2, 3, 5, 0.75]]]
