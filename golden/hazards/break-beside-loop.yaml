golden_version: 2
derivation: The thread's y is 0, which is at most every turn. So the inner loop always runs, and the other side never does.
confirmed_by:
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  seen: [3, 7]
