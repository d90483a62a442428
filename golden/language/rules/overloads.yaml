golden_version: 1
derivation: >-
  The first three match exactly. An int3 is converted in preference to being truncated.
results:
  seen: [1, 2, 3, 4]
