golden_version: 1
derivation: >-
  All four invocations of a record see its vertexOffset, which is signed, its firstInstance, and its place in the list
  of records.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  seen: [[-3, 6, 0], [-3, 6, 0], [-3, 6, 0], [-3, 6, 0],
         [-1, 2, 1], [-1, 2, 1], [-1, 2, 1], [-1, 2, 1],
         [5, 4, 2], [5, 4, 2], [5, 4, 2], [5, 4, 2]]
