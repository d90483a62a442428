golden_version: 1
derivation: >-
  In the domain shader, TessLevelOuter and TessLevelInner hold the values that the hull shader wrote for that patch.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  seen:
    - { outer: [1.25, 2.25, 3.25, 4.25], inner: [5.5, 3] }
    - { outer: [1.75, 2.75, 3.75, 4.75], inner: [6.5, 2] }
