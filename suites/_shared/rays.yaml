# Three instances of a grid, and three rays. Each ray meets one primitive only, its `target` (instance, geometry,
# primitive), at `t_hit`. In the grid's own space, primitive p of geometry g is met at (2p + 1/4, 2g + 1/4, 1).
shaders: { raygen: {} }
trace: { size: [48, 1, 1] }
scenes:
  scene:
    instances:
      - { model: grid, custom_index: 0x123456, transform: [[1, 0, 0, 1], [0, 1, 0, 2], [0, 0, 1, -40]] }
      - { model: grid, custom_index: 77, transform: [[2, 1, 0, 20], [0, 4, 0, -8], [0, 0, 0.5, 3]] }
      - { model: grid, custom_index: 9, transform: [[0, 0, 2, -30], [1, 0, 0, 5], [0, 4, 1, 7]] }
buffers:
  rays:
    data:
      - { origin: [28.75, -4, 2], direction: [0, -2, 1], t_min: 0.25, t_max: 3, flags: 0x02, mask: 0x35,
          target: [1, 0, 2], t_hit: 1.5, kind: 7 }
      - { origin: [-24, 6.25, 17], direction: [-2, -0.5, 0], t_min: 0.5, t_max: 4.5, flags: 0x44, mask: 0x8A,
          target: [2, 1, 0], t_hit: 2, kind: 19 }
      - { origin: [2.75, 4.5, -37], direction: [1, -0.5, -4], t_min: 0.125, t_max: 1, flags: 0x06, mask: 0xC1,
          target: [0, 1, 1], t_hit: 0.5, kind: 100 }
