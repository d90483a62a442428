golden_version: 1
derivation: >-
  In a list of triangles the vertices keep their order, with 10, 20 and 40.
confirmed_by_reference: true
results:
  color: [[[10, 20, 40, 0]]]
