about: With post-depth coverage, the input SampleMask lacks the samples that failed the depth test.
proves: [PostDepthCoverage/pixel]
include: [../_shared/shapes.yaml]
source: { hlsl: post-depth-coverage.hlsl, glsl: post-depth-coverage.glsl }
shaders: { vertex: {}, pixel: {} }
compiler_needs: [post-depth-coverage]
requires: [standardSampleLocations]
draw: { vertices: 3 }
images:
  color: { format: r16_float, size: [1, 1], samples: 4, clear: -1 }
  depth: { format: d32_float, size: [1, 1], samples: 4, clear: 0.5 }
targets: [color]
depth_stencil: { image: depth, test: less }
expect:
  color: exact
