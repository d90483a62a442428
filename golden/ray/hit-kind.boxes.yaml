golden_version: 1
derivation: >-
  The intersection shader reports the `kind` of rays.yaml.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
confirmed_by_reference: true
results:
  seen: [7, 19, 100]
