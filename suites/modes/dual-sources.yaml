about: The output with index 1 is the second source of the blend.
proves: [Index/pixel]
include: [../_shared/triangle.yaml]
source: { hlsl: dual-sources.hlsl, glsl: dual-sources.glsl }
images:
  color: { format: rgba16_float, size: [1, 1], clear: 2 }
targets: [color]
blend:
  color: { source: one, destination: src1_color }
expect:
  color: { absolute: 1e-2 }
