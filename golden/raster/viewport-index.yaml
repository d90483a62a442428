golden_version: 1
derivation: >-
  Primitive p covers pixel p of the row of viewport 3 - p, and writes its label, 10 + p, and that viewport.
results:
  color:
    - [poison, poison, poison, [13, 0]]
    - [poison, poison, [12, 1], poison]
    - [poison, [11, 2], poison, poison]
    - [[10, 3], poison, poison, poison]
