golden_version: 1
derivation: >-
  A literal is nearest to the type that it has on its own: `int`, or `float` with a point.
results:
  seen: [1, 3]
