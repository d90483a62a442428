# The grid of rays.yaml as triangles, whose normals are +z by the right-hand rule.
scenes:
  scene:
    models:
      grid:
        - opaque: false
          triangles: [[0, 0, 1], [1, 0, 1], [0, 1, 1], [2, 0, 1], [3, 0, 1], [2, 1, 1], [4, 0, 1], [5, 0, 1], [4, 1, 1]]
        - opaque: false
          triangles: [[0, 2, 1], [1, 2, 1], [0, 3, 1], [2, 2, 1], [3, 2, 1], [2, 3, 1], [4, 2, 1], [5, 2, 1], [4, 3, 1]]
