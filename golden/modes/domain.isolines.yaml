golden_version: 1
derivation: >-
  Levels of 1 give one segment, at v = 0.
confirmed_by_reference: true
results:
  seen: [[0, 0, 0], [1, 0, 0], poison, poison]
