golden_version: 1
derivation: >-
  Two instances have three lines each, and PrimitiveId restarts with the second. The shader runs twice for each line.
results:
  seen: [[0, 0], [0, 1], [1, 0], [1, 1], [2, 0], [2, 1],
         [0, 0], [0, 1], [1, 0], [1, 1], [2, 0], [2, 1]]
