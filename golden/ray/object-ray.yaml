golden_version: 1
derivation: >-
  The rays meet instances 1, 2 and 0 of rays.yaml. `to_world` lists the four columns of the instance's transform, and
  `to_object` those of its inverse, which also takes the ray into the instance's space without normalising it.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
confirmed_by_reference: true
results:
  seen:
    - origin: [3.875, 1, -2]
      direction: [0.25, -0.5, 2]
      to_world: [[2, 0, 0], [1, 4, 0], [0, 0, 0.5], [20, -8, 3]]
      to_object: [[0.5, 0, 0], [-0.125, 0.25, 0], [0, 0, 2], [-11, 2, -6]]
    - origin: [1.25, 1.75, 3]
      direction: [-0.5, 0.25, -1]
      to_world: [[0, 1, 0], [0, 0, 4], [2, 0, 1], [-30, 5, 7]]
      to_object: [[0, -0.125, 0.5], [1, 0, 0], [0, 0.25, 0], [-5, -5.5, 15]]
    - origin: [1.75, 2.5, 3]
      direction: [1, -0.5, -4]
      to_world: [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 2, -40]]
      to_object: [[1, 0, 0], [0, 1, 0], [0, 0, 1], [-1, -2, 40]]
