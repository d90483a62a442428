golden_version: 2
derivation: >-
  Both of DXC's back ends do this. The second element of the first row is the second word by rows, and the third by columns.
results:
  seen: [2, 7]
