golden_version: 1
derivation: >-
  One strip covers row 0 and another row 2. Nothing joins them across row 1.
confirmed_by_reference: true
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
results:
  color: [[1, 1], [0, 0], [1, 1]]
