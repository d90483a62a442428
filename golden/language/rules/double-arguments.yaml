golden_version: 1
derivation: >-
  As in DXC. `abs` and `max` do take doubles, so they keep 2^24 + 1, which no float holds.
results:
  seen: [4, 4, 16777217, 16777217]
