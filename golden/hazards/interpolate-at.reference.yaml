golden_version: 1
derivation: >-
  The clip distances are the position in pixels plus 2, and are evaluated (1/4, -1/8) from each centre.
results:
  color: [[[2.75, 2.375], [3.75, 2.375]]]
