about: An invocation's four ids agree with one another and with the size of the workgroup.
proves:
  - GlobalInvocationId/$stage/in
  - WorkgroupId/$stage/in
  - LocalInvocationId/$stage/in
  - LocalInvocationIndex/$stage/in
include: [_grid.yaml]
source: { hlsl: ids.hlsl, glsl: ids.glsl }
axes:
  stage: [compute, amplification, mesh]
  form: [semantic, ext]
