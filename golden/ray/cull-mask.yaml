golden_version: 1
derivation: >-
  The masks of rays.yaml.
results:
  seen: [0x35, 0x8A, 0xC1]
