golden_version: 1
derivation: >-
  On each path the last value stored for pixel x is (x + 1) / 8.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  depth: [[0.125, 0.25, 0.375, 0.5]]
