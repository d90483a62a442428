golden_version: 1
derivation: >-
  Primitive p covers pixel p of layer p XOR 2, and writes its label, 10 + p, and that layer.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color:
    - [[poison, poison, [12, 0], poison]]
    - [[poison, poison, poison, [13, 1]]]
    - [[[10, 2], poison, poison, poison]]
    - [[poison, [11, 3], poison, poison]]
