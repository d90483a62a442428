golden_version: 1
derivation: >-
  From HLSL 2021's rules. Division truncates and the remainder has the dividend's sign. An int
  beside a uint becomes one. A smaller matrix is the upper left corner. After the swizzled
  assignment n is (6 2 3; 4 5 1).
results:
  seen:
    - arithmetic: [-3, -1, 0]
      corner: [1, 2, 4, 5]
      swizzled: [1, 4, 9, 0]
      product: [326, 154]
