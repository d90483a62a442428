golden_version: 1
derivation: >-
  Both of DXC's back ends do this. Every word of the struct gets the scalar.
results:
  seen: [513, 4, 5, 1284, 1284]
