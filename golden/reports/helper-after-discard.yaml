golden_version: 1
derivation: >-
  Column 1 is demoted between the two queries. See the header of helper-after-discard.hlsl.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
confirmed_by_reference: true
results:
  color:
    - [[0, 1, 0, 3], -1]
    - [[0, 1, 0, 3], -1]
