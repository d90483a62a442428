# Draws four primitives from each stage that can come last before the rasteriser. See raster.hlsli.
include: [shapes.yaml]
shaders: { pixel: {} }
axes:
  stage:
    vertex:
      shaders: { last: { stage: vertex } }
      draw: { vertices: 12 }
    domain:
      shaders: { vertex: {}, hull: {}, last: { stage: domain } }
      topology: { patches: 1 }
      draw: { vertices: 4 }
    geometry:
      shaders: { vertex: {}, last: { stage: geometry } }
      topology: points
      draw: { vertices: 4 }
    mesh:
      shaders: { last: { stage: mesh } }
      draw: { groups: [1, 1, 1] }
