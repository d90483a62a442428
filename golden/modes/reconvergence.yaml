golden_version: 1
derivation: >-
  The lanes that are active at the wave operation all leave in the same round.
confirmed_by_reference: true
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
results:
  seen: [0, 1, 0, 1, 0, 1, 0, 1]
