about: ViewportIndex chooses a primitive's viewport and scissor, and the pixel shader reads it.
proves: [ViewportIndex/$stage/out, ViewportIndex/pixel/in]
include: [../_shared/raster.yaml]
source: { hlsl: viewport-index.hlsl, glsl: viewport-index.glsl }
axes:
  stage: [vertex, domain, geometry, mesh]
  form:
    semantic: {}
    ext: { compiler_needs: [inline-builtins] }
viewports: # viewport v moves a shape down to row v
  - { rect: [-32, -32, 64, 64], scissor: [0, 0, 4, 1] }
  - { rect: [-32, -31, 64, 64], scissor: [0, 1, 4, 1] }
  - { rect: [-32, -30, 64, 64], scissor: [0, 2, 4, 1] }
  - { rect: [-32, -29, 64, 64], scissor: [0, 3, 4, 1] }
images:
  color: { format: rg32_uint, size: [4, 4] }
targets: [color]
expect:
  color: exact
