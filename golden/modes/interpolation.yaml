golden_version: 1
derivation: >-
  The corners have 10, 20 and 40, with w of 2, 4 and 1. The first provokes. The two centres have the
  weights (14, 1, 1) / 16 and (12, 3, 1) / 16, which perspective divides by w and normalises.
confirmed_by_reference: true
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
results:
  color: [[[10, 12.5, 13.9394, 0], [10, 13.75, 14.8387, 0]]]
