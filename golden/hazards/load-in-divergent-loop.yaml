golden_version: 2
derivation: Each invocation's last turn is the one with its own index, and loads that element.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
results:
  seen: [10, 11, 12, 13]
