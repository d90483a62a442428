golden_version: 2
derivation: >-
  Both of DXC's back ends do this. No intrinsic takes three arguments to max, and none is a method or in a namespace.
results:
  seen: [1, 8, 9, 10]
