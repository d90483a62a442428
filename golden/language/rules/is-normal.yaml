golden_version: 1
derivation: >-
  From the specification of shader model 6.9.
results:
  seen: [0, 1]
