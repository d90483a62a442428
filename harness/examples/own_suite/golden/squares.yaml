golden_version: 1
derivation: Two groups of two threads have the ids 0 to 3, and each squares that element. Nothing writes the fifth.
results:
  squares: [4, 9, 25, 49, poison]
