golden_version: 1
derivation: >-
  The arguments of each trace, as rays.yaml lists them.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
confirmed_by_reference: true
results:
  seen:
    - { origin: [28.75, -4, 2], direction: [0, -2, 1], t_min: 0.25, flags: 0x02 }
    - { origin: [-24, 6.25, 17], direction: [-2, -0.5, 0], t_min: 0.5, flags: 0x44 }
    - { origin: [2.75, 4.5, -37], direction: [1, -0.5, -4], t_min: 0.125, flags: 0x06 }
