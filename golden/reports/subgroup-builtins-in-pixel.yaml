golden_version: 1
derivation: >-
  The lane is below the size, which is a power of two. See the header of subgroup-builtins-in-pixel.hlsl.
results:
  color: { all: { all: [1, 1, 1, 0] } }
