golden_version: 1
derivation: >-
  The pixel shader's PrimitiveId is the value written by the stage before it: 70 - 3p for primitive p.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color: [[[10, 70], [11, 67], [12, 64], [13, 61]]]
