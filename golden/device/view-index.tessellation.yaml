golden_version: 1
derivation: >-
  The mask holds views 1 and 3. Four stages each write the view as a digit.
results:
  color: [poison, [[1111]], poison, [[3333]]]
