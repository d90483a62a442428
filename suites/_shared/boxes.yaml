# The grid of rays.yaml as boxes.
scenes:
  scene:
    models:
      grid:
        - { opaque: false, boxes: [[0, 0, 0.75, 1, 1, 1.25], [2, 0, 0.75, 3, 1, 1.25], [4, 0, 0.75, 5, 1, 1.25]] }
        - { opaque: false, boxes: [[0, 2, 0.75, 1, 3, 1.25], [2, 2, 0.75, 3, 3, 1.25], [4, 2, 0.75, 5, 3, 1.25]] }
