# Each .hlsl file here exposes a kind of fault that users have reported. Its header gives the set-up and the result.
shaders:
  vertex: { entry: VSMain }
  pixel: { entry: PSMain }
draw: { vertices: 3 }
targets: [color]
