golden_version: 1
derivation: >-
  A shader that stores to memory runs before the tests, in both pixels. It discards, so no depth is
  written.
confirmed_by_reference: true
results:
  seen: [1, 1]
  depth: [[0.25, 0.75]]
