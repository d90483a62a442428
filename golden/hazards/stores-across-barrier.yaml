golden_version: 1
derivation: >-
  A barrier makes a hull invocation's output stores visible to the others. Each reads the next corner's value twice,
  as 10 and then 20 plus that corner's number.
results:
  seen: [[11, 21, 0, 1], [12, 22, 1, 1], [10, 20, 2, 1]]
