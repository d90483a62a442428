golden_version: 1
derivation: >-
  Samples 0 and 2 are covered, and their standard x is 3/8 and 1/8.
confirmed_by_reference: true
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
results:
  color: [[[0.375, -1, 0.125, -1]]]
