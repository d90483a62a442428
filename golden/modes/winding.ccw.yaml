golden_version: 1
derivation: >-
  The domain's origin is at the upper left, and u and v map to x and y. So the triangles are
  counter-clockwise in the framebuffer too, and face front.
confirmed_by_reference: true
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
results:
  color: [[1]]
