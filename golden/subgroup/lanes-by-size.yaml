golden_version: 1
derivation: >-
  SubgroupSize equals a required size, and under SPIR-V 1.6 is a power of two between the device's limits. The rest is
  as in subgroup/lanes, so every difference is zero.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  seen:
    all: { size: 0, size_bits: 0, lane_bit: 0, lane_rank: 0, eq: 0, ge: 0, gt: 0, le: 0, lt: 0 }
