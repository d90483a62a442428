golden_version: 1
derivation: >-
  By IEEE 754, -0 + 0 is +0, and infinity times zero is NaN.
confirmed_by_reference: true
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
results:
  seen: [0, .nan, -.inf]
