golden_version: 2
derivation: Vulkan puts no bound on a loop that ends. The hash is the same recurrence, modulo 2^32.
results:
  seen: [70000, 1754353409]
