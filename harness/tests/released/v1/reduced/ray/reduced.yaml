reduced_version: 1
name: ray.reduced
about: |-
  Suspect: miscompile on device A (llvmpipe 26.2.3), with mismatch
  Witness: hlslc -O0 on device A (llvmpipe 26.2.3)
shaders:
- file: sources-f04f1263/shader-0.hlsl
  stage: compute
  flags:
  - -T
  - cs_6_5
  - -E
  - main
  - -fspv-target-env=vulkan1.2
  - -DSHADER_COMPUTE=1
expect:
  seen:
    44: 255
    60: 255
exact: false
plan: sources-f04f1263/plan.json
