golden_version: 1
derivation: >-
  The specification's standard locations for four samples, which are the same in every pixel.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color: [{ all: [[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]] }]
