golden_version: 1
derivation: >-
  Row r has the label 10 (r + 1). The triangle of row 2 takes its corners in the order 2, 0, 1, which is clockwise.
  That of row 0 takes 1, 0, 2, so it faces front, which adds 1.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
confirmed_by_reference: true
results:
  color: [[11, 0], [0, 0], [30, 0]]
