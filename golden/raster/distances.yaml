golden_version: 1
derivation: >-
  Primitive p covers row p. In row 0 the clip distances are x - 2 and 3, so only x > 2 is drawn. Its cull distances
  are 5 and 2 - x, which is negative at one vertex only and so culls nothing. Primitive 1 has a negative clip distance
  at every vertex, and primitives 2 and 3 a negative cull distance.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color:
    - [poison, poison, [0.5, 3, 5, -0.5], [1.5, 3, 5, -1.5]]
    - poison
    - poison
    - poison
