golden_version: 1
derivation: >-
  Only pixel (0, 0) is covered. It is not a helper, and both of its neighbours in the quad are. Helpers write nothing.
results:
  color:
    - [[0, 1, 1, 0], poison]
    - poison
