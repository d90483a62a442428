golden_version: 1
derivation: >-
  The first source, plus the second times the target's 2.
confirmed_by_reference: true
results:
  color: [[[2, 2.5, 3.25, 4]]]
