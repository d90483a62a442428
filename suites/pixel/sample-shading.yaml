about: Sample shading follows from the pipeline's state, or from an SV_SampleIndex that is declared and never read.
proves: [SampleMask/pixel/in]
include: [../_shared/triangle.yaml]
source: { hlsl: sample-shading.hlsl, glsl: sample-shading.glsl }
axes:
  by:
    state: { sample_shading: true }
    declaration: {}
images:
  color: { format: r16_float, size: [1, 1], samples: 4 }
targets: [color]
expect:
  color: exact
