golden_version: 1
derivation: >-
  As in subgroup/intrinsics, whose reasoning does not depend on the size.
results:
  seen:
    all: { count: 0, sum: 0, prefix_sum: 0, lowest: 0, highest: 0, first: 0, elected: 0, read: 0, parity: 0, votes: 0 }
