golden_version: 2
derivation: Vulkan puts no bound on a loop that ends. The hash is the same recurrence, modulo 2^32.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
results:
  seen: [70000, 1754353409]
