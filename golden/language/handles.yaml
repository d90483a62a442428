golden_version: 1
derivation: >-
  Each read is of the buffer last assigned. A matrix in a byte-address buffer is column-major, so its second row is every
  second word. A 64-bit field is aligned to 8 bytes, which leaves the word after the tag as it was.
results:
  seen:
    - reassigned: 2111
      unrolled: 1020
      through_a_struct: 41
      column_major_row: [2, 4, 6, 8]
      stored: [9, 4, 6, 7]
