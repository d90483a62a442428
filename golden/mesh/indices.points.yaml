golden_version: 1
derivation: >-
  Vertices 5 and 0 lie at pixels (1, 2) and (0, 0). Row r has the label 10 (r + 1), and a point faces front, which
  adds 1.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
confirmed_by_reference: true
results:
  color: [[11, 0], [0, 0], [0, 31]]
