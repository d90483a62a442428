about: A loop leaves by a branch only where its condition says so, though the other side holds a loop of its own.
shaders:
  compute: { hlsl: break-beside-loop.hlsl, glsl: break-beside-loop.glsl }
buffers:
  seen: { data: [7, 7] }
dispatch: {}
expect: { seen: exact }
