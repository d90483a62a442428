golden_version: 1
derivation: >-
  SubgroupSize equals a required size, and under SPIR-V 1.6 is a power of two between the device's limits. The rest is
  as in subgroup/lanes, so every difference is zero.
results:
  seen:
    all: { size: 0, size_bits: 0, lane_bit: 0, lane_rank: 0, eq: 0, ge: 0, gt: 0, le: 0, lt: 0 }
