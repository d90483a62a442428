golden_version: 1
derivation: >-
  The leaves go to locations 1, 2 and 3. See the header of struct-semantic-index.hlsl.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  target0: [[999]]
  target1: [[11]]
  target2: [[22]]
  target3: [[33]]
