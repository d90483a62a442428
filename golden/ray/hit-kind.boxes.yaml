golden_version: 1
derivation: >-
  The intersection shader reports the `kind` of rays.yaml.
results:
  seen: [7, 19, 100]
