golden_version: 1
derivation: >-
  With the flag the last component is w itself. See the header of position-w-in-pixel.hlsl.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color: [[[0.5, 0.5, 0.5, 4], [1.5, 0.5, 0.5, 4]]]
