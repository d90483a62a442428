golden_version: 1
derivation: >-
  PointCoord is 1/2 + (pixel centre - point centre) / size, for a point of size 2 at (2, 1).
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color:
    - [poison, [0.25, 0.25], [0.75, 0.25]]
    - [poison, [0.25, 0.75], [0.75, 0.75]]
