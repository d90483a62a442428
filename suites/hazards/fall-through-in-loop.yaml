about: A case of a switch falls through to one that continues the loop around it.
shaders:
  compute: { hlsl: fall-through-in-loop.hlsl, glsl: fall-through-in-loop.glsl }
buffers:
  seen: { count: 4 }
dispatch: {}
expect: { seen: exact }
