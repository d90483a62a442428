golden_version: 1
derivation: >-
  Each draw uses vertices 2, 3 and 4. VertexIndex also chooses the attribute, whose values there are 2, 0 and 1.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  seen: [3, 4, 2, poison]
