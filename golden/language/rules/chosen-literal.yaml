golden_version: 1
derivation: >-
  These are the values that DXC gives where the condition is a constant.
results:
  seen: [1, 2147483647, 1]
