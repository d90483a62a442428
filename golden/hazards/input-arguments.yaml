golden_version: 1
derivation: >-
  FragCoord is (x, 0.5, 0.75, 1) and the mask is 1. The channels are x + 10.75, 100 + x, 101 times the component whose
  index is the pixel's, and 10 * 5 + 1.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color: [[[11.25, 100.5, 50.5, 51], [12.25, 101.5, 50.5, 51], [13.25, 102.5, 75.75, 51]]]
