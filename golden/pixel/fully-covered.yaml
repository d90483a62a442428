golden_version: 1
derivation: >-
  The triangle's right edge is at x = 1.5625, so it holds all of pixel 0, a part of pixel 1, and none of pixel 2.
confirmed_by_reference: true
results:
  color: [[1, 0, poison]]
