golden_version: 1
derivation: >-
  The lines run through the pixel centres of rows 2 and 0, and end outside the target. Row r has the label 10 (r + 1),
  and a line faces front, which adds 1.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
confirmed_by_reference: true
results:
  color: [[11, 11], [0, 0], [31, 31]]
