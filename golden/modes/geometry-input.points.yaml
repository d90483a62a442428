golden_version: 1
derivation: >-
  Vertex v belongs to primitive v / 1, and records that number plus 100.
confirmed_by_reference: true
results:
  seen: [100, 101, 102, 103, 104, 105, 106, 107, 108, 109, 110, 111]
