about: A shader that promises to leave the depth unchanged still writes it.
proves: [DepthUnchanged/pixel]
include: [../_shared/triangle.yaml]
source: { hlsl: depth-unchanged.hlsl, glsl: depth-unchanged.glsl }
compiler_needs: [depth-unchanged]
defines: { DEPTH: 0.5 }
images:
  depth: { format: d32_float, size: [2, 1], data: [[0.25, 0.75]] }
depth_stencil: { image: depth, test: less }
expect:
  depth: { absolute: 1e-3 }
