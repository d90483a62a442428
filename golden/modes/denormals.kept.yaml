golden_version: 1
derivation: >-
  Half of the least normal float is the denormal 2^-127.
confirmed_by_reference: true
results:
  seen: [0x00400000]
