golden_version: 1
derivation: >-
  Pixel 0 is covered whole (15), and keeps samples 0, 1 and 3. Of the standard locations only those of samples 0 and 2
  lie left of the edge in pixel 1 (5), and the output 0x6 keeps sample 2.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color: [[[15, 15, -1, 15], [-1, -1, 5, -1]]]
