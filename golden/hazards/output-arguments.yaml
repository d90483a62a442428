golden_version: 1
derivation: >-
  By HLSL's copy-in, copy-out calls, z becomes 2 * 0.375 + 0.25 = 1 and w becomes 2. The distances become 2 + 10 + 2 =
  14 and 5 + 1 = 6.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color: [[poison, [0.5, 0.5, 14, 6]]]
