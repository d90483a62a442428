golden_version: 1
derivation: >-
  Each of two instances has primitives 0 and 1. See the header of flat-primitive-id.hlsl.
results:
  color: [[50, 51, 50, 51]]
