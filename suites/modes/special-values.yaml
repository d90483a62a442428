about: With `-Gis`, arithmetic keeps the sign of zero, infinities and NaN.
proves: [SignedZeroInfNanPreserve/compute]
source: { hlsl: special-values.hlsl, glsl: special-values.glsl }
shaders: { compute: {} }
compiler_needs: [strict-ieee-flag]
flags: [-Gis]
vulkan: "1.2"
dispatch: {}
buffers:
  values: { data: [-0.0, .inf] }
  seen: { count: 3 }
expect:
  seen: exact
