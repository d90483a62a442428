golden_version: 1
derivation: >-
  All four pixels are covered, and are taken to be one quad. The right column becomes helpers at the discard, which
  the left column sees in the derivative of the second reading only.
results:
  color:
    - [[0, 0, 0, 1], poison]
    - [[0, 0, 0, 1], poison]
