golden_version: 1
derivation: >-
  Stream 0 is rasterised by default, and has points on pixels 0 and 2.
results:
  color: [[10, poison, 12]]
