golden_version: 1
derivation: >-
  Along a row x * y grows by y, and down a column by x.
confirmed_by_reference: true
results:
  color: [[[0.5, 0.5], [0.5, 1.5]], [[1.5, 0.5], [1.5, 1.5]]]
