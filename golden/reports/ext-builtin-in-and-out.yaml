golden_version: 1
derivation: >-
  The input is 0xF, and the output drops sample 0. See the header of ext-builtin-in-and-out.hlsl.
results:
  color: [[[0, [255, 255, 0, 255], [255, 255, 0, 255], [255, 255, 0, 255]]]]
