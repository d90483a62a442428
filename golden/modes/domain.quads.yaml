golden_version: 1
derivation: >-
  Levels of 1 give the four corners of the square.
confirmed_by_reference: true
results:
  seen: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]
