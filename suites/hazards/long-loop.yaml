about: A loop makes all of its turns, though they are more than 16 bits can count.
shaders:
  compute: { hlsl: long-loop.hlsl, glsl: long-loop.glsl }
buffers:
  turns: { data: [70000] }
  seen: { count: 2 }
dispatch: {}
expect: { seen: exact }
