golden_version: 1
derivation: >-
  Facing is decided in the instance's space. There ray 0 runs along the triangles' normal and meets a back face
  (0xFF), and the other two run against it and meet front faces (0xFE).
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
confirmed_by_reference: true
results:
  seen: [0xFF, 0xFE, 0xFE]
