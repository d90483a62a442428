golden_version: 1
derivation: >-
  The test uses the written depth, 3/8 + x/8, which is below 0.5625 in two pixels. See the header of
  conservative-depth.hlsl.
results:
  color: [[1, 1, 999, 999]]
  depth: [[0.375, 0.5, 0.5625, 0.5625]]
