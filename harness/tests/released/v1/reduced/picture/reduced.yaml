reduced_version: 1
name: picture.long.reduced
about: |-
  Suspect: miscompile on device A (llvmpipe 26.2.3), with mismatch
  Witness: hlslc -O0 on device A (llvmpipe 26.2.3)
shaders:
- file: sources-b4c6b12f/shader-0.hlsl
  stage: vertex
  flags:
  - -T
  - vs_6_0
  - -E
  - main
  - -DSHADER_VERTEX=1
  - -DINDEX_LONG=1
- file: sources-b4c6b12f/shader-1.hlsl
  stage: pixel
  flags:
  - -T
  - ps_6_0
  - -E
  - main
  - -DSHADER_PIXEL=1
  - -DINDEX_LONG=1
expect:
  color:
    12: 4291297283
    16: 4291297284
    20: 4291297285
    24: 4291297286
    28: 4291297287
    32: 4291297288
    36: 4291297289
    40: 4291297290
    44: 4291297291
    48: 4291297292
    52: 4291297293
    56: 4291297294
    60: 4291297295
    76: 4291297539
    80: 4291297540
    84: 4291297541
exact: false
plan: sources-b4c6b12f/plan.json
