golden_version: 1
derivation: The square of 7 is not 50.
results:
  squares: [4, 9, 25, 50, poison]
