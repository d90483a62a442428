about: A clip distance cuts a primitive, a cull distance drops it whole, and the pixel shader reads both interpolated.
proves: [ClipDistance/$stage/out, CullDistance/$stage/out, ClipDistance/pixel/in, CullDistance/pixel/in]
include: [../_shared/raster.yaml]
source: { hlsl: distances.hlsl, glsl: distances.glsl }
axes:
  stage: [vertex, domain, geometry, mesh]
  form:
    semantic: {}
    ext: { compiler_needs: [inline-builtins] }
images:
  color: { format: rgba32_float, size: [4, 4] }
targets: [color]
expect:
  color: { absolute: 1e-3 }
