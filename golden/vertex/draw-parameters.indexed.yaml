golden_version: 1
derivation: >-
  All four invocations of a record see its vertexOffset, which is signed, its firstInstance, and its place in the list
  of records.
results:
  seen: [[-3, 6, 0], [-3, 6, 0], [-3, 6, 0], [-3, 6, 0],
         [-1, 2, 1], [-1, 2, 1], [-1, 2, 1], [-1, 2, 1],
         [5, 4, 2], [5, 4, 2], [5, 4, 2], [5, 4, 2]]
