golden_version: 1
derivation: >-
  Before SPIR-V 1.6, SubgroupSize equals the device's subgroupSize. A lane's number is below it, and is the lane's bit
  in a ballot. Each mask has exactly the bits below the size that stand in its relation to the lane's number. So every
  difference is zero.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  seen: 0
