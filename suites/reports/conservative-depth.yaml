about: SV_DepthGreaterEqual still replaces the depth.
proves: [FragDepth/pixel/out]
include: [_vertex-and-pixel.yaml]
source: { hlsl: conservative-depth.hlsl, glsl: conservative-depth.glsl }
images:
  color: { format: r32_uint, size: [4, 1], clear: 999 }
  depth: { format: d32_float, size: [4, 1], clear: 0.5625 }
depth_stencil: { image: depth, test: less }
expect:
  color: exact
  depth: exact
