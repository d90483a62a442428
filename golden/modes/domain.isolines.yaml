golden_version: 1
derivation: >-
  Levels of 1 give one segment, at v = 0.
confirmed_by_reference: true
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
results:
  seen: [[0, 0, 0], [1, 0, 0], poison, poison]
