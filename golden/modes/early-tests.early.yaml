golden_version: 1
derivation: >-
  The depth 0.5 fails against 0.25, so pixel 0 is not shaded. In pixel 1 it is written before the
  shader discards.
confirmed_by_reference: true
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
results:
  seen: [poison, 1]
  depth: [[0.25, 0.5]]
