golden_version: 1
derivation: >-
  The stencil operation stores the reference, which pixel x sets to 40 + 3x.
results:
  depth.stencil: [[40, 43, 46, 49]]
