golden_version: 2
derivation: The first turn runs both cases and the second only the default, so each sum is 100 and twice the index.
results:
  seen: [100, 102, 104, 106]
