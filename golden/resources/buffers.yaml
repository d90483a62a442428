golden_version: 1
derivation: >-
  The items are copied in reverse, and loads and stores keep every value. The sums are 0.5 + 3 + 40, 3 * 20 + 100, 1 -
  0 and 5 + 600.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  copied: [{ id: 8, at: [-4, 0.5, 1e30] }, { id: -7, at: [1, 2, 3] }, poison]
  sums: [43.5, 160, 1, 605]
