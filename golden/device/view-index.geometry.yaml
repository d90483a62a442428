golden_version: 1
derivation: >-
  The mask holds views 1 and 3. Three stages each write the view as a digit.
results:
  color: [poison, [[111]], poison, [[333]]]
