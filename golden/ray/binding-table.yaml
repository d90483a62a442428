golden_version: 1
derivation: >-
  The hit group is the instance's offset plus the geometry's index, so the four rays reach groups 2, 3, 0 and 1. They
  add 2 * 12, 13 and 10 to 100. Group 3's any-hit shader is not called, as its geometry is opaque, but group 1's is:
  that ray misses, and adds 50. The callable adds 1000.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
confirmed_by_reference: true
results:
  seen: [1124, 1113, 1110, 1150]
