golden_version: 1
derivation: The triangle lies at z = 2 over the origin, and the second group starts 10 to its side.
results:
  seen: [[0, 0, 0, 2], [0, 0, 0, 2], [1, 0, 0, 255], [1, 0, 0, 255]]
