version: 1
about: The rays of one group hit a triangle at a distance of 2, and those of another miss it.
proves: [WorkgroupId/compute/in]
no_twin: One language is enough for a stored plan.
vulkan: "1.2"
shader_model: "6.5"
shaders:
  compute: { hlsl: ray.hlsl }
scenes:
  scene: { models: { wall: [{ triangles: [[-1, -1, 2], [1, -1, 2], [0, 1, 2]] }] } }
buffers:
  seen: { count: 4 }
dispatch: { groups: [2, 1, 1] }
expect:
  seen: exact
