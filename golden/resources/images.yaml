golden_version: 1
derivation: >-
  The first pass reads 3 (the coordinate wraps to texel (0, 1)), 9 from the second level, 153 / 255 from the fourth
  face, -Y, and 6 from the second slice. The second pass doubles them.
results:
  color: [[[6, 18, 1.2, 12]]]
