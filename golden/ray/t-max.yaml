golden_version: 1
derivation: >-
  Nothing has been hit, so the value is the `t_max` of rays.yaml.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
confirmed_by_reference: true
results:
  seen: [3, 4.5, 1]
