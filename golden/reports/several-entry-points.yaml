golden_version: 1
derivation: >-
  Pixel x is 40 + x from one entry point, and twice that from the other. See the header of several-entry-points.hlsl.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  left: [[40, 41]]
  right: [[80, 82]]
