about: The subgroup's size is the device's, a lane's number is its bit in a ballot, and the five masks follow from both.
proves:
  - SubgroupSize/$stage/in
  - SubgroupLocalInvocationId/$stage/in
include: [../_shared/probe.yaml]
source: { hlsl: lanes.hlsl, glsl: lanes.glsl }
axes:
  form:
    intrinsic: {}
    ext:
      compiler_needs: [inline-builtins]
      proves:
        - SubgroupEqMask/$stage/in
        - SubgroupGeMask/$stage/in
        - SubgroupGtMask/$stage/in
        - SubgroupLeMask/$stage/in
        - SubgroupLtMask/$stage/in
push_constants: { least: $subgroupSize, most: $subgroupSize }
buffers:
  seen: { count: 48 }
expect:
  seen: exact
