golden_version: 1
derivation: >-
  By IEEE 754, -0 + 0 is +0, and infinity times zero is NaN.
confirmed_by_reference: true
results:
  seen: [0, .nan, -.inf]
