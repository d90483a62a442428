golden_version: 2
derivation: >-
  Both of DXC's back ends do this. With no negative value the enum has no sign, but computes as an int where it fits one.
results:
  seen: [1, 2, 1, 1]
