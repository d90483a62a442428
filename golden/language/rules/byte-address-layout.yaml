golden_version: 1
derivation: >-
  The matrix's second row is every second word. A 64-bit field is aligned to 8 bytes, which leaves
  the word after the tag as it was.
results:
  seen: [[2, 4, 6, 8], [9, 4, 6, 7]]
