golden_version: 1
derivation: >-
  The pixel shader's PrimitiveId is the value written by the stage before it: 70 - 3p for primitive p.
results:
  color: [[[10, 70], [11, 67], [12, 64], [13, 61]]]
