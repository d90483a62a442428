golden_version: 1
derivation: >-
  All four pixels are covered, and are taken to be one quad. The right column becomes helpers at the discard, which
  the left column sees in the derivative of the second reading only.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
confirmed_by_reference: true
results:
  color:
    - [[0, 0, 0, 1], poison]
    - [[0, 0, 0, 1], poison]
