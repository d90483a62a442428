# yaml-language-server: $schema=../case.schema.json
version: 1
about: Each thread of two groups squares its own element.
proves: [GlobalInvocationId/compute/in]
shaders:
  compute: { hlsl: squares.hlsl, glsl: squares.glsl }
buffers:
  numbers: { data: [2, 3, 5, 7] }
  squares: { count: 5 }
dispatch: { groups: [2, 1, 1] }
expect:
  squares: exact
