golden_version: 1
derivation: Two groups of two threads have the ids 0 to 3, and each squares that element. Nothing writes the fifth.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
results:
  squares: [4, 9, 25, 49, poison]
