golden_version: 1
derivation: >-
  As in subgroup/intrinsics, whose reasoning does not depend on the size.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  seen:
    all: { count: 0, sum: 0, prefix_sum: 0, lowest: 0, highest: 0, first: 0, elected: 0, read: 0, parity: 0, votes: 0 }
