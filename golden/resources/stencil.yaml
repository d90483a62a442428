golden_version: 1
derivation: >-
  Instance i covers pixel i, and only instance 0 faces back. The first pass therefore sets the stencil of pixel 1
  alone to 5. In the second, pixel 1 passes and rises to 6, while pixels 0 and 2 fail and fall to 1. Nothing covers
  pixel 3.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color: [[poison, 1, poison, poison]]
  depth: [[1, 0, 1, 1]]
  depth.stencil: [[1, 6, 1, 2]]
