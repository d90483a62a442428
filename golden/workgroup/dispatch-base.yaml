golden_version: 1
derivation: >-
  The workgroups run from (3, 1, 1) to (4, 3, 2), so the first two watched invocations do not exist. The others are as
  in workgroup/ids.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  seen:
    - poison
    - poison
    - { global: [10, 6, 20], group: [3, 1, 2], local: [1, 1, 4], index: 64 }
    - { global: [12, 17, 9], group: [4, 3, 1], local: [0, 2, 1], index: 21 }
