golden_version: 1
derivation: >-
  Records 0, 1 and 2 cover pixels 2, 0 and 1. See the header of draw-index-indirect.hlsl.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color: [[21, 22, 20]]
