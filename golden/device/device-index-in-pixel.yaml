golden_version: 1
derivation: >-
  Every sample of layer 1 gets 100 plus each index. DeviceIndex is zero on a logical device made from one physical
  device, and ViewIndex is zero where multiview is off.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color: [-1, 100]
