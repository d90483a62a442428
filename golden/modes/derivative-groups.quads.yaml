golden_version: 1
derivation: >-
  The quads are invocations (0 1; 4 5) and (2 3; 6 7), and each differences the squares of those
  numbers.
confirmed_by_reference: true
results:
  seen: [[1, 16], [1, 24], [5, 32], [5, 40], [9, 16], [9, 24], [13, 32], [13, 40]]
