golden_version: 1
derivation: >-
  Instance 0 goes to layer 2 and viewport 0, and instance 1 to layer 0 and viewport 1. See the header of
  layer-viewport-from-vertex.hlsl.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color:
    - [[999, [0, 1, 11, 0]]]
    - 999
    - [[[2, 0, 10, 0], 999]]
