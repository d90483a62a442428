golden_version: 1
derivation: >-
  Word i holds i. [0][1] is word 1 by rows, and word 2 by columns.
results:
  seen: [1, 1, 2, 11]
