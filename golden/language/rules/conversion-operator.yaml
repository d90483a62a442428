golden_version: 1
derivation: >-
  As in DXC 1.8, a cast takes the struct's first field.
results:
  seen: [1, 11]
