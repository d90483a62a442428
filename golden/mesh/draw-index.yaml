golden_version: 1
derivation: >-
  Records 0, 1 and 2 launch two, three and one workgroups, and each writes 20 + DrawIndex.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
confirmed_by_reference: true
results:
  seen: [20, 20, poison, 21, 21, 21, 22, poison, poison]
