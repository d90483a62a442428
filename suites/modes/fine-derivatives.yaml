about: A fine derivative differences the pixel's own row or column.
proves: [DPdxFine/pixel, DPdyFine/pixel]
include: [../_shared/triangle.yaml]
source: { hlsl: fine-derivatives.hlsl, glsl: fine-derivatives.glsl }
images:
  color: { format: rg32_float, size: [2, 2] }
targets: [color]
expect:
  color: { absolute: 1e-3 }
