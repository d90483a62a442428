golden_version: 1
derivation: >-
  The attributes at locations 0 and 1 are 3 and 5, and the varyings add 10 and 20 to them.
confirmed_by_reference: true
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
results:
  color: [[[13, 25]]]
