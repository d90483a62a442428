golden_version: 1
derivation: >-
  The varying equals the position in pixels, and is evaluated (1/4, -1/8) from each centre.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color: [[[0.75, 0.375], [1.75, 0.375]]]
