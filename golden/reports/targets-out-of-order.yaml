golden_version: 1
derivation: >-
  Each value goes to the location of its semantic. See the header of targets-out-of-order.hlsl.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  target0: [[100]]
  target1: [[999]]
  target2: [[102]]
  target3: [[103]]
