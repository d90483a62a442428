golden_version: 1
derivation: >-
  The square lies at z = 3. The rays at x = 0.5 and 1.5 meet its first and second triangle, and the third passes it.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
confirmed_by_reference: true
results:
  seen: [[0, 3], [1, 3], poison]
