golden_version: 1
derivation: >-
  One strip covers row 0 and another row 2. Nothing joins them across row 1.
confirmed_by_reference: true
results:
  color: [[1, 1], [0, 0], [1, 1]]
