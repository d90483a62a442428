golden_version: 1
derivation: >-
  DXC's rule before HLSL 202x. A signed shift copies the top bit, and an unsigned one shifts zeros in.
results:
  seen: [1, 1073741824, -1, -134217728, 134217728, 4]
