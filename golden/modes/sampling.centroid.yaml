golden_version: 1
derivation: >-
  Samples 0 and 2 are covered. A centroid lies within both the pixel and the triangle, so its x is
  between 0 and 7/16.
confirmed_by_reference: true
results:
  color: [[[1, -1, 1, -1]]]
