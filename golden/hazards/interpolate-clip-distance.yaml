golden_version: 1
derivation: The triangle covers both pixels, and its clip distances are positive throughout.
confirmed_by_reference: true
results:
  drawn: [[1, 1]]
