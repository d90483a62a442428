golden_version: 1
derivation: >-
  The even primitives cover pixel 0 and the odd ones pixel 1. Primitives 4 and 5 come last.
confirmed_by_reference: true
results:
  color: [[14, 15]]
