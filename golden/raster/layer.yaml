golden_version: 1
derivation: >-
  Primitive p covers pixel p of layer p XOR 2, and writes its label, 10 + p, and that layer.
results:
  color:
    - [[poison, poison, [12, 0], poison]]
    - [[poison, poison, poison, [13, 1]]]
    - [[[10, 2], poison, poison, poison]]
    - [[poison, [11, 3], poison, poison]]
