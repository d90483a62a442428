about: -fvk-invert-y negates SV_Position.y in the shader that is given it. position.yaml runs without the flag.
include: [position.yaml]
axes:
  flag:
    on: { shaders: { last: { flags: [-fvk-invert-y] } } }
  stage:
    vertex: {}
    domain: {}
    geometry: {}
    mesh: { compiler_needs: [invert-y-in-meshes] }
  form: [semantic]
