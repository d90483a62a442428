golden_version: 1
derivation: >-
  The last distance is the clip-space x, so the left half is cut, and instance 1 is culled. See the header of
  clip-cull-packing.hlsl.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color: [[-1, -1, [2, 3, 5, 0.25], [2, 3, 5, 0.75]]]
