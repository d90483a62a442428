golden_version: 1
derivation: >-
  An entry point statically uses every variable of its interface, and a static use of SampleId turns sample shading on
  with a minimum of 1. Each invocation's SampleMask then holds its one sample.
results:
  color: [[[1, 2, 4, 8]]]
