golden_version: 1
derivation: >-
  The values of raster/position, mirrored in clip-space y = 0, which lies between the two rows.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color:
    - [poison, [11, 0.25, 0.25, 0], poison, poison]
    - [[10, 0.125, 0.5, 0], poison, [12, 0.375, 0.125, 0], [13, 0.5, 0.0625, 0]]
