golden_version: 1
derivation: >-
  Each of the two patches has two invocations, and is one segment whose ends record its two labels.
confirmed_by_reference: true
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
results:
  in_hull: [30, 31, 30, 31]
  in_domain: [10, 20, 11, 21]
