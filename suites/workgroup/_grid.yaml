# 5 x 4 x 3 workgroups of 2 x 3 x 4. Only the invocations whose global id is in `watched` make a record.
include: [../_shared/probe.yaml]
defines: { THREADS_X: 2, THREADS_Y: 3, THREADS_Z: 4 }
axes:
  stage:
    compute: { dispatch: { groups: [5, 4, 3] }, vulkan: "1.0" }
    amplification: { draw: { groups: [5, 4, 3] } }
    mesh: { draw: { groups: [5, 4, 3] } }
buffers:
  watched: { data: [[0, 0, 0], [1, 2, 3], [7, 4, 10], [8, 11, 5]] }
  seen: { count: 4 }
expect:
  seen: exact
