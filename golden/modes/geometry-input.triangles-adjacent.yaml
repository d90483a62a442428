golden_version: 1
derivation: >-
  Vertex v belongs to primitive v / 6, and records that number plus 100.
confirmed_by_reference: true
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
results:
  seen: [100, 100, 100, 100, 100, 100, 101, 101, 101, 101, 101, 101]
