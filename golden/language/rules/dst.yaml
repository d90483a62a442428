golden_version: 1
derivation: >-
  It is (1, a.y * b.y, a.z, b.w).
results:
  seen: [[1, 8, 3, 5]]
