golden_version: 1
derivation: >-
  The heap is bound to two buffers, which hold 10 and 20.
results:
  seen: [20, 10]
