golden_version: 1
derivation: >-
  A stage's per-vertex inputs are the outputs of the stage before, with no clipping or clamping in between. The
  hundreds name the stage that wrote a number, the tens its corner, and the units its place.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  in_hull:
    - { position: [101, 102, 103, 104], size: 105, clip: [106, 107], cull: [108, 109] }
    - { position: [111, 112, 113, 114], size: 115, clip: [116, 117], cull: [118, 119] }
    - { position: [121, 122, 123, 124], size: 125, clip: [126, 127], cull: [128, 129] }
  in_domain:
    - { position: [201, 202, 203, 204], size: 205, clip: [206, 207], cull: [208, 209] }
    - { position: [211, 212, 213, 214], size: 215, clip: [216, 217], cull: [218, 219] }
    - { position: [221, 222, 223, 224], size: 225, clip: [226, 227], cull: [228, 229] }
  in_geometry:
    - { position: [301, 302, 303, 304], size: 305, clip: [306, 307], cull: [308, 309] }
    - { position: [311, 312, 313, 314], size: 315, clip: [316, 317], cull: [318, 319] }
    - { position: [321, 322, 323, 324], size: 325, clip: [326, 327], cull: [328, 329] }
