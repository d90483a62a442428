about: A point covers a square whose side is its PointSize.
proves: [PointSize/$stage/out]
include: [../_shared/raster.yaml]
source: { hlsl: point-size.hlsl, glsl: point-size.glsl }
axes:
  stage:
    vertex: {}
    domain: { proves: [PointMode/hull] }
    geometry: { proves: [OutputPoints/geometry] }
    mesh: { compiler_needs: [point-meshes] }
  form:
    attribute: { compiler_needs: [builtin-attribute] }
    ext: { compiler_needs: [inline-builtins] }
requires: [largePoints]
defines: { POINTS: 1 }
topology: points
images:
  color: { format: r32_uint, size: [10, 4], clear: 0 }
targets: [color]
expect:
  color: exact
