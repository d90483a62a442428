golden_version: 1
derivation: >-
  The interface adds no data, and the call goes to the class's own method.
results:
  seen: [3]
