golden_version: 1
derivation: >-
  Each subgroup has one first lane, so their number is NumSubgroups. SubgroupId is the same across a subgroup, and the
  subgroups' ids are 0 to NumSubgroups - 1. So every difference is zero.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  seen:
    all: { count: 0, id_spread: 0, ids: 0 }
