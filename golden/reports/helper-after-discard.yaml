golden_version: 1
derivation: >-
  Column 1 is demoted between the two queries. See the header of helper-after-discard.hlsl.
results:
  color:
    - [[0, 1, 0, 3], -1]
    - [[0, 1, 0, 3], -1]
