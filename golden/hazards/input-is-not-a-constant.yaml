golden_version: 1
derivation: >-
  Invocation i records 3i, the prime at index i, the sum of 1 to i, and 60 + i, or 50 for the first.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  seen: [[0, 2, 0, 50], [3, 3, 1, 61], [6, 5, 3, 62], [9, 7, 6, 63]]
