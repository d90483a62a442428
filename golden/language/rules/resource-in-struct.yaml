golden_version: 1
derivation: >-
  The cursor reads 20 and then 21.
results:
  seen: [41]
