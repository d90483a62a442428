golden_version: 1
derivation: >-
  A decimal literal is signed, and a hexadecimal one may be unsigned.
results:
  seen: [-1, 134217728, 1, 4]
