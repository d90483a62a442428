golden_version: 1
derivation: >-
  Two instances have three lines each, and PrimitiveId restarts with the second. The shader runs twice for each line.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  seen: [[0, 0], [0, 1], [1, 0], [1, 1], [2, 0], [2, 1],
         [0, 0], [0, 1], [1, 0], [1, 1], [2, 0], [2, 1]]
