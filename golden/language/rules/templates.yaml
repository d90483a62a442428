golden_version: 1
derivation: >-
  4! is 24. A vector's width is deduced, and a scalar takes the plain function. An enumerator
  follows the one before it.
results:
  seen: [24, 3, 1, 4]
