about: The input SampleMask holds the covered samples, and the output is ANDed with them.
proves: [SampleMask/pixel/in, SampleMask/pixel/out]
include: [../_shared/triangle.yaml]
source: { hlsl: sample-mask.hlsl, glsl: sample-mask.glsl }
axes:
  samples:
    default: {}
    multisampled: { own_golden: true, requires: [standardSampleLocations], images: { color: { samples: 4 } } }
  form:
    semantic: {}
    ext: { compiler_needs: [inline-builtins, builtins-both-ways] }
defines: { PARTIAL: 1 }
images:
  color: { format: r16_float, size: [2, 1], clear: -1 }
targets: [color]
expect:
  color: exact
