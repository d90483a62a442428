golden_version: 1
derivation: >-
  Outer levels 1, 2, 3 and 4 divide the edges u = 0, v = 0, u = 1 and v = 1 equally. Inner levels 2 and 3 divide u and
  v, and leave two inner points. The third coordinate is zero.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  seen: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0],
         [0.5, 0, 0],
         [1, 0.3333, 0], [1, 0.6667, 0],
         [0.25, 1, 0], [0.5, 1, 0], [0.75, 1, 0],
         [0.5, 0.3333, 0], [0.5, 0.6667, 0]]
