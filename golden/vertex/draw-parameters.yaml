golden_version: 1
derivation: >-
  All four invocations of a record see its firstVertex, its firstInstance, and its place in the list of records.
results:
  seen: [[1, 6, 0], [1, 6, 0], [1, 6, 0], [1, 6, 0],
         [3, 2, 1], [3, 2, 1], [3, 2, 1], [3, 2, 1],
         [5, 4, 2], [5, 4, 2], [5, 4, 2], [5, 4, 2]]
