golden_version: 1
derivation: >-
  5 << 36 has bits 36 and 38, which reverse to 27 and 25.
results:
  seen: [2, 36, 38, 0x0A000000]
