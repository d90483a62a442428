golden_version: 1
derivation: >-
  Records 0, 1 and 2 cover pixels 2, 0 and 1. See the header of draw-index-indirect.hlsl.
results:
  color: [[21, 22, 20]]
