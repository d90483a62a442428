golden_version: 1
derivation: >-
  As in subgroup/groups, whose reasoning does not depend on the size.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  seen:
    all: { count: 0, id_spread: 0, ids: 0 }
