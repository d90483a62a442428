golden_version: 1
derivation: >-
  The low words add up to 2^32 + 1.
results:
  seen: [1, 3]
