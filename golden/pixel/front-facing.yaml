golden_version: 1
derivation: >-
  By the specification's formula the triangle of pixel 0 has the area -1/2, and that of pixel 1 has +1/2. A positive
  area is counter-clockwise, which is the front.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color: [[0, 1]]
