golden_version: 1
derivation: >-
  A count of 33 is one of 1. An unsigned value shifts in zeros.
results:
  seen: [2, 134217728]
