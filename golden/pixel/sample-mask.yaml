golden_version: 1
derivation: >-
  Both centres are covered, so the input is 1. The output of pixel 0 has bit 0, and that of pixel 1 does not.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color: [[1, -1]]
