golden_version: 1
derivation: >-
  The input is 0xF, and the output keeps samples 0 and 2. See the header of coverage-is-an-array.hlsl.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color: [[[[255, 255, 0, 255], 0, [255, 255, 0, 255], 0]]]
