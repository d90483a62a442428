golden_version: 1
derivation: >-
  Half of the least normal float is denormal, so it is flushed to a zero of either sign.
confirmed_by_reference: true
results:
  seen: [0]
