golden_version: 1
derivation: >-
  A point covers the pixel centres in a square of its size. The sizes are 1, 2 and 3, and the squares' upper left
  corners are at x = 0, 3 and 6.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color:
    - [1, 0, 0, 2, 2, 0, 3, 3, 3, 0]
    - [0, 0, 0, 2, 2, 0, 3, 3, 3, 0]
    - [0, 0, 0, 0, 0, 0, 3, 3, 3, 0]
    - [0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
