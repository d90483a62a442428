golden_version: 1
derivation: >-
  Primitive p covers pixel p of row 0, apart from primitive 1, which is lower down. Its w is 2 << p and its z / w is
  (p + 1) / 8, and FragCoord holds z / w and 1 / w.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color:
    - [[10, 0.125, 0.5, 0], poison, [12, 0.375, 0.125, 0], [13, 0.5, 0.0625, 0]]
    - [poison, [11, 0.25, 0.25, 0], poison, poison]
