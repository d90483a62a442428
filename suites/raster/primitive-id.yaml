about: The pixel shader reads the PrimitiveId that a geometry or mesh shader wrote, and otherwise counts primitives.
proves: [PrimitiveId/pixel/in]
include: [../_shared/raster.yaml]
source: { hlsl: primitive-id.hlsl, glsl: primitive-id.glsl }
axes:
  id:
    counted:
      axes: { stage: [vertex, domain] }
    written:
      own_golden: true
      proves: [PrimitiveId/$stage/out]
      axes: { stage: [geometry, mesh] }
  form:
    semantic: {}
    ext: { compiler_needs: [inline-builtins] }
images:
  color: { format: rg32_uint, size: [4, 1] }
targets: [color]
expect:
  color: exact
