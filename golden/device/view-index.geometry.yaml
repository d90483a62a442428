golden_version: 1
derivation: >-
  The mask holds views 1 and 3. Three stages each write the view as a digit.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color: [poison, [[111]], poison, [[333]]]
