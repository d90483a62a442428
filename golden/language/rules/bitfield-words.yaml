golden_version: 2
derivation: >-
  Both of DXC's back ends do this. The word is 3 * 65536 + 1.
results:
  seen: [196609, 196609]
