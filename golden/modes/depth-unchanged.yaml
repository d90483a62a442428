golden_version: 1
derivation: >-
  The depth 0.5 fails against 0.25, and replaces 0.75.
confirmed_by_reference: true
results:
  depth: [[0.25, 0.5]]
