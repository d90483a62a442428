golden_version: 1
derivation: >-
  Each read is of the buffer last assigned.
results:
  seen: [11, 21, 10, 20]
