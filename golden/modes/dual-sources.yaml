golden_version: 1
derivation: >-
  The first source, plus the second times the target's 2.
confirmed_by_reference: true
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
results:
  color: [[[2, 2.5, 3.25, 4]]]
