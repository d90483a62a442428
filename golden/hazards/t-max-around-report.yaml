golden_version: 1
derivation: >-
  The first ray of rays.yaml ends at 3. With no any-hit shader the hit at 1.5 is accepted, and becomes the closest so
  far.
confirmed_by_reference: true
results:
  seen: [[3, 1.5]]
