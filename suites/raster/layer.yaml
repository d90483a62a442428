about: Layer chooses the layer that a primitive is drawn to, and the pixel shader reads it.
proves: [Layer/$stage/out, Layer/pixel/in]
include: [../_shared/raster.yaml]
source: { hlsl: layer.hlsl, glsl: layer.glsl }
axes:
  stage: [vertex, domain, geometry, mesh]
  form:
    semantic: {}
    ext: { compiler_needs: [inline-builtins] }
images:
  color: { format: rg32_uint, size: [4, 1], layers: 4 }
targets: [color]
expect:
  color: exact
