golden_version: 1
derivation: >-
  The stencil operation stores the reference, which pixel x sets to 40 + 3x.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  depth.stencil: [[40, 43, 46, 49]]
