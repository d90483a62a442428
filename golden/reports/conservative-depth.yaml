golden_version: 1
derivation: >-
  The test uses the written depth, 3/8 + x/8, which is below 0.5625 in two pixels. See the header of
  conservative-depth.hlsl.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color: [[1, 1, 999, 999]]
  depth: [[0.375, 0.5, 0.5625, 0.5625]]
