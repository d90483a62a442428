golden_version: 1
derivation: >-
  5 in three signed bits is -3, and 3 in one unsigned bit is 1.
results:
  seen: [-3, -2, 1]
