golden_version: 1
derivation: >-
  The additions go to the shared variable itself, so the callee sees them there.
results:
  seen: [7, 7]
