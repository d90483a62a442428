golden_version: 1
derivation: >-
  Each member reads back the value that it was given, so none overlaps another.
results:
  seen: [6, 7, 14, 17]
