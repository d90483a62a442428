golden_version: 1
derivation: >-
  The masks of rays.yaml.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
confirmed_by_reference: true
results:
  seen: [0x35, 0x8A, 0xC1]
