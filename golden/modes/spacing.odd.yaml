golden_version: 1
derivation: >-
  Levels 1, 2 and 3 give 1, 3 and 3 segments, placed symmetrically. Each patch marks whether its
  line has a point at 0, below the middle, at the middle, above it, and at 1.
confirmed_by_reference: true
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
results:
  seen: [1, 0, 0, 0, 1,  1, 1, 0, 1, 1,  1, 1, 0, 1, 1]
