golden_version: 1
derivation: >-
  The depth rises with x, and is 0.5 at the pixel's centre. Samples 0 and 2 lie left of it and pass,
  which is the mask 5.
confirmed_by_reference: true
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
results:
  color: [[[5, -1, 5, -1]]]
