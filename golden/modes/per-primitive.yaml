golden_version: 1
derivation: >-
  The even primitives cover pixel 0 and the odd ones pixel 1. Primitives 4 and 5 come last.
confirmed_by_reference: true
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
results:
  color: [[14, 15]]
