golden_version: 1
derivation: >-
  InstanceIndex begins at firstInstance, 5, and rises by one for each of the two instances.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  seen: [poison, poison, poison, poison, poison, 105, 106, poison]
