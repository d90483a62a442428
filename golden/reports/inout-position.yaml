golden_version: 1
derivation: >-
  The triangle covers the target, and (3, 5) swapped and increased is (6, 4). See the header of inout-position.hlsl.
results:
  color: { all: { all: [6, 4] } }
