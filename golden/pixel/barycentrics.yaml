golden_version: 1
derivation: >-
  On the screen the weights are (1 - x/8 - y/8, x/8, y/8). Divided by the corners' w of 2, 4 and 1 and normalised,
  they are (28, 1, 4) / 33 and (24, 3, 4) / 31.
confirmed_by_reference: true
results:
  corrected: [[[0.848485, 0.030303, 0.121212, 0], [0.774194, 0.096774, 0.129032, 0]]]
  on_screen: [[[0.875, 0.0625, 0.0625, 0], [0.75, 0.1875, 0.0625, 0]]]
