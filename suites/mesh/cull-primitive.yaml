about: A primitive whose CullPrimitiveEXT is true is dropped.
proves: [CullPrimitiveEXT/mesh/out]
include: [../_shared/raster.yaml]
source: { hlsl: cull-primitive.hlsl, glsl: cull-primitive.glsl }
axes:
  stage: [mesh]
  value: [computed, constant] # some drivers treat a stored constant differently
  form:
    semantic: {}
    ext: { compiler_needs: [inline-builtins] }
images:
  color: { format: r32_uint, size: [4, 1] }
targets: [color]
expect:
  color: exact
