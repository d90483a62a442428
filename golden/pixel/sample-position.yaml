golden_version: 1
derivation: >-
  The specification's standard locations for four samples, which are the same in every pixel.
results:
  color: [{ all: [[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]] }]
