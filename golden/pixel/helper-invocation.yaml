golden_version: 1
derivation: >-
  Only pixel (0, 0) is covered. It is not a helper, and both of its neighbours in the quad are. Helpers write nothing.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color:
    - [[0, 1, 1, 0], poison]
    - poison
