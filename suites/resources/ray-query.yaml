about: A compute shader finds a scene by its name, and a ray query finds the triangle in it.
shaders:
  compute: { hlsl: ray-query.hlsl, glsl: ray-query.glsl }
vulkan: "1.2"
shader_model: "6.5"
scenes:
  scene:
    models:
      square:
        - triangles: [[0, 0, 0], [2, 0, 0], [0, 2, 0], [2, 2, 0]]
          indices: [0, 1, 2, 3, 2, 1]
          transform: [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 3]]
buffers:
  seen: { count: 3 }
dispatch: { groups: [3, 1, 1] }
expect:
  seen: { absolute: 1e-4 }
