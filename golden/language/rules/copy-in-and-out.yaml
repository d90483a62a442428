golden_version: 1
derivation: >-
  Each parameter is a variable of its own, so swapping an element with itself keeps its 7, and memory changes only when
  the call returns.
results:
  seen: [7, 7, 12, 1]
