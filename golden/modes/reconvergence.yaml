golden_version: 1
derivation: >-
  The lanes that are active at the wave operation all leave in the same round.
confirmed_by_reference: true
results:
  seen: [0, 1, 0, 1, 0, 1, 0, 1]
