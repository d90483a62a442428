golden_version: 1
derivation: >-
  Depth and 1 / w are linear on the screen. From the corners' values, z = 1/4 + x/16 + y/32 and 1 / w = 1/2 - x/32 +
  y/16.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color:
    - [[0.5, 0.5, 0.296875, 0.515625], [1.5, 0.5, 0.359375, 0.484375]]
    - [[0.5, 1.5, 0.328125, 0.578125], [1.5, 1.5, 0.390625, 0.546875]]
