golden_version: 1
derivation: >-
  Each ray reaches the plane z = 1 of its instance at the `t_hit` of rays.yaml. A transform does not change t.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
confirmed_by_reference: true
results:
  seen: [1.5, 2, 0.5]
