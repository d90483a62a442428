golden_version: 1
derivation: >-
  The corners in triangles.yaml of each ray's `target`, in the order given there, and without the instance's
  transform.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
confirmed_by_reference: true
results:
  seen:
    - { first: [4, 0, 1], second: [5, 0, 1], third: [4, 1, 1] }
    - { first: [0, 2, 1], second: [1, 2, 1], third: [0, 3, 1] }
    - { first: [2, 2, 1], second: [3, 2, 1], third: [2, 3, 1] }
