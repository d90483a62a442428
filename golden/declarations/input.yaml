golden_version: 1
derivation: >-
  Two workgroups of 3 x 2 x 1 lie one behind the other in z. Their ids are recorded with x changing fastest.
results:
  seen: [[0, 0, 0], [1, 0, 0], [2, 0, 0], [0, 1, 0], [1, 1, 0], [2, 1, 0],
         [0, 0, 1], [1, 0, 1], [2, 0, 1], [0, 1, 1], [1, 1, 1], [2, 1, 1]]
