golden_version: 1
derivation: >-
  A shader that stores to memory runs before the tests, in both pixels. It discards, so no depth is
  written.
confirmed_by_reference: true
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
results:
  seen: [1, 1]
  depth: [[0.25, 0.75]]
