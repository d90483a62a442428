golden_version: 1
derivation: >-
  Along a row x * y grows by y, and down a column by x.
confirmed_by_reference: true
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
results:
  color: [[[0.5, 0.5], [0.5, 1.5]], [[1.5, 0.5], [1.5, 1.5]]]
