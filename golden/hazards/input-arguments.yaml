golden_version: 1
derivation: >-
  FragCoord is (x, 0.5, 0.75, 1) and the mask is 1. The channels are x + 10.75, 100 + x, 101 times the component whose
  index is the pixel's, and 10 * 5 + 1.
results:
  color: [[[11.25, 100.5, 50.5, 51], [12.25, 101.5, 50.5, 51], [13.25, 102.5, 75.75, 51]]]
