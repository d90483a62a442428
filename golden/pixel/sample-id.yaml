golden_version: 1
derivation: >-
  Each sample has its own invocation, whose SampleId is its index and whose SampleMask holds that sample alone.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color: [[[[0, 1], [1, 2], [2, 4], [3, 8]]]]
