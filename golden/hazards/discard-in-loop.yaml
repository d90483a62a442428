golden_version: 2
derivation: The left pixel makes no turn, and stores 1. The right one is discarded, so its element and its colour stay.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
confirmed_by_reference: true
results:
  seen: [1, 7]
  color: [[1, 0]]
