golden_version: 1
derivation: >-
  The triangle over pixel x goes to layer 2 - x. Its corners have the depths 0, 1/4 and 1/2, and at the centre the
  weights 1/4, 1/4 and 1/2.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color: [poison, [[poison, 0.3125]], [[0.3125, poison]]]
