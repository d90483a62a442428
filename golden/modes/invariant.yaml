golden_version: 1
derivation: >-
  The triangle covers the centre of pixel 1 alone.
confirmed_by_reference: true
results:
  color: [[0, 1]]
