golden_version: 1
derivation: >-
  The varying equals the position in pixels, and is evaluated (1/4, -1/8) from each centre.
results:
  color: [[[0.75, 0.375], [1.75, 0.375]]]
