golden_version: 1
derivation: >-
  Each parameter is a copy of 0, and the second is copied out last.
results:
  seen: [10]
