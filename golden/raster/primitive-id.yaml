golden_version: 1
derivation: >-
  With no geometry or mesh shader, PrimitiveId is the index in the draw of the triangle, or of its patch.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color: [[[10, 0], [11, 1], [12, 2], [13, 3]]]
