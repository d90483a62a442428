golden_version: 1
derivation: >-
  The lane is below the size, which is a power of two. See the header of subgroup-builtins-in-pixel.hlsl.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  color: { all: { all: [1, 1, 1, 0] } }
