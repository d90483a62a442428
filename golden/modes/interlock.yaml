golden_version: 1
derivation: >-
  Each of four triangles over one pixel appends its digit, in primitive order.
confirmed_by_reference: true
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
results:
  seen: [1234]
