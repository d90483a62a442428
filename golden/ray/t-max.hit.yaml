golden_version: 1
derivation: >-
  Each ray reaches the plane z = 1 of its instance at the `t_hit` of rays.yaml. A transform does not change t.
results:
  seen: [1.5, 2, 0.5]
