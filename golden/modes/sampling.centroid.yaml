golden_version: 1
derivation: >-
  Samples 0 and 2 are covered. A centroid lies within both the pixel and the triangle, so its x is
  between 0 and 7/16.
confirmed_by_reference: true
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
results:
  color: [[[1, -1, 1, -1]]]
