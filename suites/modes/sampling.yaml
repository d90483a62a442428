about: A centroid varying is evaluated inside the triangle, and a sample varying at each sample.
include: [../_shared/shapes.yaml]
source: { hlsl: sampling.hlsl, glsl: sampling.glsl }
shaders: { vertex: {}, pixel: {} }
requires: [standardSampleLocations]
axes:
  at:
    centroid: { own_golden: true, proves: [Centroid/pixel] }
    sample: { own_golden: true, proves: [Sample/pixel] }
draw: { vertices: 3 }
images:
  color: { format: r16_float, size: [1, 1], samples: 4, clear: -1 }
targets: [color]
expect:
  color: { absolute: 1e-2 }
