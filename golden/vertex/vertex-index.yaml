golden_version: 1
derivation: >-
  Each draw uses vertices 2, 3 and 4. VertexIndex also chooses the attribute, whose values there are 2, 0 and 1.
results:
  seen: [3, 4, 2, poison]
