golden_version: 1
derivation: >-
  Amplification workgroup 0 launches 1 x 3 x 1 mesh workgroups, and workgroup 1 launches 1 x 1 x 2. In a mesh shader
  NumWorkgroups is the size of that launch.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
confirmed_by_reference: true
results:
  seen:
    - { parent: 50, group: [0, 0, 0], groups: [1, 3, 1] }
    - { parent: 50, group: [0, 1, 0], groups: [1, 3, 1] }
    - { parent: 50, group: [0, 2, 0], groups: [1, 3, 1] }
    - { parent: 51, group: [0, 0, 0], groups: [1, 1, 2] }
    - { parent: 51, group: [0, 0, 1], groups: [1, 1, 2] }
    - poison
