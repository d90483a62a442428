about: An invocation keeps what it loaded in a loop, while others go on turning.
shaders:
  compute: { hlsl: load-in-divergent-loop.hlsl, glsl: load-in-divergent-loop.glsl }
buffers:
  given: { data: [10, 11, 12, 13] }
  seen: { count: 4 }
dispatch: {}
expect: { seen: exact }
