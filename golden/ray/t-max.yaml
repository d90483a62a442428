golden_version: 1
derivation: >-
  Nothing has been hit, so the value is the `t_max` of rays.yaml.
results:
  seen: [3, 4.5, 1]
