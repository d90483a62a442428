about: FragDepth replaces the interpolated depth, in the depth test and in the attachment.
proves: [FragDepth/pixel/out, DepthReplacing/pixel]
include: [../_shared/triangle.yaml]
source: { hlsl: frag-depth.hlsl, glsl: frag-depth.glsl }
axes:
  form:
    semantic: {}
    greater-equal: { proves: [DepthGreater/pixel] }
    less-equal: { proves: [DepthLess/pixel], defines: { DEPTH: 0.875 } }
    ext: { compiler_needs: [inline-builtins, inline-spirv] }
images:
  color: { format: r32_uint, size: [4, 1] }
  depth: { format: d32_float, size: [4, 1], clear: 0.5625 }
targets: [color]
depth_stencil: { image: depth, test: less }
expect:
  color: exact
  depth: exact
