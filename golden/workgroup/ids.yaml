golden_version: 1
derivation: >-
  global = group * (2, 3, 4) + local, and index = local.x + 2 local.y + 6 local.z.
results:
  seen:
    - { global: [0, 0, 0], group: [0, 0, 0], local: [0, 0, 0], index: 0 }
    - { global: [1, 2, 3], group: [0, 0, 0], local: [1, 2, 3], index: 23 }
    - { global: [7, 4, 10], group: [3, 1, 2], local: [1, 1, 2], index: 15 }
    - { global: [8, 11, 5], group: [4, 3, 1], local: [0, 2, 1], index: 10 }
