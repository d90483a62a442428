golden_version: 1
derivation: >-
  Primitive p covers pixel p of the row of viewport 3 - p, and writes its label, 10 + p, and that viewport.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color:
    - [poison, poison, poison, [13, 0]]
    - [poison, poison, [12, 1], poison]
    - [poison, [11, 2], poison, poison]
    - [[10, 3], poison, poison, poison]
