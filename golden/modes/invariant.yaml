golden_version: 1
derivation: >-
  The triangle covers the centre of pixel 1 alone.
confirmed_by_reference: true
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
results:
  color: [[0, 1]]
