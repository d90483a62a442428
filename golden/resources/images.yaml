golden_version: 1
derivation: >-
  The first pass reads 3 (the coordinate wraps to texel (0, 1)), 9 from the second level, 153 / 255 from the fourth
  face, -Y, and 6 from the second slice. The second pass doubles them.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color: [[[6, 18, 1.2, 12]]]
