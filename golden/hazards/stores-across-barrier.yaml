golden_version: 1
derivation: >-
  A barrier makes a hull invocation's output stores visible to the others. Each reads the next corner's value twice,
  as 10 and then 20 plus that corner's number.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  seen: [[11, 21, 0, 1], [12, 22, 1, 1], [10, 20, 2, 1]]
