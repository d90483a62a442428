about: An invocation's four ids agree with one another and with the size of the workgroup.
proves:
  - GlobalInvocationId/$stage/in
  - WorkgroupId/$stage/in
  - LocalInvocationId/$stage/in
  - LocalInvocationIndex/$stage/in
  - LocalSize/$stage
include: [_grid.yaml]
source: { hlsl: ids.hlsl, glsl: ids.glsl }
# Larger than most subgroups, so that a lane's number cannot pass for the index.
defines: { THREADS_X: 3, THREADS_Y: 5, THREADS_Z: 8 }
buffers:
  watched: { data: [[0, 0, 0], [2, 4, 7], [10, 6, 20], [12, 17, 9]] }
axes:
  stage: [compute, amplification, mesh]
  form:
    semantic: {}
    ext: { compiler_needs: [inline-builtins] }
