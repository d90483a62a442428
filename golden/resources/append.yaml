golden_version: 1
derivation: >-
  Invocations 0, 3 and 6 append, and each raises the counter by one.
results:
  found: [10, 13, 16]
  found.counter: 4
