golden_version: 1
derivation: >-
  The quads are invocations (0 1; 2 3) and (4 5; 6 7), and each differences the squares of those
  numbers.
confirmed_by_reference: true
results:
  seen: [[1, 4], [1, 8], [5, 4], [5, 8], [9, 20], [9, 24], [13, 20], [13, 24]]
