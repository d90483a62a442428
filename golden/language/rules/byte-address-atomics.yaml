golden_version: 1
derivation: >-
  Each word starts as 5. As an unsigned number, -3 is the larger. A literal is unsigned unless it is negative.
results:
  seen: [-3, 5, 5, -3, 2, -2]
