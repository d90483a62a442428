golden_version: 1
derivation: >-
  Primitive p covers rows 2p and 2p + 1. The combiners take the primitive's rate, and 2x2 (5), 2x1 (4) and 1x1 (0)
  must all be supported with one sample, so ShadingRateKHR is the value written.
confirmed_by_reference: true
results:
  color:
    - { all: [10, 5] }
    - { all: [10, 5] }
    - { all: [11, 4] }
    - { all: [11, 4] }
    - { all: [12, 0] }
    - { all: [12, 0] }
    - { all: [13, 5] }
    - { all: [13, 5] }
