golden_version: 1
derivation: >-
  The depth of the pixel whose centre is at x is x/8 + 1/4. The triangle's own depth is 0.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  depth: [[0.3125, 0.4375, 0.5625, 0.6875]]
