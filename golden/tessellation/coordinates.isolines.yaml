golden_version: 1
derivation: >-
  The first outer level, 2, gives the lines v = 0 and v = 1/2, and the second divides each into three.
results:
  seen: [[0, 0, 0], [0.3333, 0, 0], [0.6667, 0, 0], [1, 0, 0],
         [0, 0.5, 0], [0.3333, 0.5, 0], [0.6667, 0.5, 0], [1, 0.5, 0]]
