golden_version: 1
derivation: >-
  It slides (1, 2, masked, 4) along the bytes 1 to 8, so each step adds 3.
results:
  seen: [[100, 3, 6, 9]]
