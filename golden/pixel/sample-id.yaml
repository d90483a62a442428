golden_version: 1
derivation: >-
  Each sample has its own invocation, whose SampleId is its index and whose SampleMask holds that sample alone.
results:
  color: [[[[0, 1], [1, 2], [2, 4], [3, 8]]]]
