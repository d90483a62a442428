golden_version: 1
derivation: >-
  Outer levels 1, 2 and 3 divide the edges u = 0, v = 0 and w = 0 equally. An inner level of 2 gives one inner point,
  the centre.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  seen: [[1, 0, 0], [0, 1, 0], [0, 0, 1],
         [0.5, 0, 0.5],
         [0.3333, 0.6667, 0], [0.6667, 0.3333, 0],
         [0.3333, 0.3333, 0.3333]]
