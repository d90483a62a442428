golden_version: 1
derivation: >-
  global = group * (3, 5, 8) + local, and index = local.x + 3 local.y + 15 local.z.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  seen:
    - { global: [0, 0, 0], group: [0, 0, 0], local: [0, 0, 0], index: 0 }
    - { global: [2, 4, 7], group: [0, 0, 0], local: [2, 4, 7], index: 119 }
    - { global: [10, 6, 20], group: [3, 1, 2], local: [1, 1, 4], index: 64 }
    - { global: [12, 17, 9], group: [4, 3, 1], local: [0, 2, 1], index: 21 }
