version: 1
about: Its golden is wrong on purpose, so that it has an expectation.
shaders:
  compute: { hlsl: squares.hlsl, glsl: squares.glsl }
buffers:
  numbers: { data: [2, 3, 5, 7] }
  squares: { count: 5 }
dispatch: { groups: [2, 1, 1] }
expect:
  squares: exact
