golden_version: 1
derivation: >-
  The input is 0xF, and the output keeps samples 0 and 2. See the header of coverage-is-an-array.hlsl.
results:
  color: [[[[255, 255, 0, 255], 0, [255, 255, 0, 255], 0]]]
