golden_version: 1
derivation: >-
  Pixel x writes the depth 1/4 + x/8. That of pixel 3 is not less than the cleared 0.5625, so it fails the test.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color: [[1, 1, 1, poison]]
  depth: [[0.25, 0.375, 0.5, 0.5625]]
