about: A primitive's shading rate replaces the pipeline's, and the pixel shader reads the result.
proves: [PrimitiveShadingRateKHR/$stage/out, ShadingRateKHR/pixel/in]
include: [../_shared/raster.yaml]
source: { hlsl: shading-rate.hlsl, glsl: shading-rate.glsl }
axes:
  stage: [vertex, geometry, mesh]
  form:
    semantic: {}
    ext: { compiler_needs: [inline-builtins] }
shader_model: "6.5"
shading_rate: { size: [1, 1], from_primitive: true }
images:
  color: { format: rg32_uint, size: [2, 8] }
targets: [color]
expect:
  color: exact
