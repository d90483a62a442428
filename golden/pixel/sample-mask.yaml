golden_version: 1
derivation: >-
  Both centres are covered, so the input is 1. The output of pixel 0 has bit 0, and that of pixel 1 does not.
results:
  color: [[1, -1]]
