golden_version: 1
derivation: >-
  An entry point statically uses every variable of its interface, and a static use of SampleId turns sample shading on
  with a minimum of 1. Each invocation's SampleMask then holds its one sample.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color: [[[1, 2, 4, 8]]]
