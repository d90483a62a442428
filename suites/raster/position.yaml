about: Position places a primitive after the division by w, and its z and w reach the pixel shader.
proves: [Position/$stage/out]
include: [../_shared/raster.yaml]
source: { hlsl: position.hlsl, glsl: position.glsl }
axes:
  stage: [vertex, domain, geometry, mesh]
  form:
    semantic: {}
    ext: { compiler_needs: [inline-builtins] }
viewports: [{ rect: [-32, -31, 64, 64] }] # y = 0 lies between the two rows
images:
  color: { format: rgba32_float, size: [4, 2] }
targets: [color]
expect:
  color: { absolute: 1e-5 }
