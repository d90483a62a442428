golden_version: 1
derivation: The patch constant function sees the initial 4 and counts to 5. The main function counts from its own 9 to 10.
results:
  seen: [[4, 5, 10, 30]]
