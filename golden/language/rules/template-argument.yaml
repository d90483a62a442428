golden_version: 1
derivation: >-
  As in C++.
results:
  seen: [3, 4]
